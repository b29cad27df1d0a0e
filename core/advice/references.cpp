#include "advice/references.hpp"

#include <algorithm>

namespace overrun {

References::References(const std::vector<Risk>& builds, const BuildTable& table,
                       const CaseCatalog& catalog)
    : table_(table), catalog_(catalog) {
  for (const auto& risk : builds) {
    for (const auto& site : risk.sites) add_site(risk.build, site);
  }
  std::set<std::string_view> named;
  std::set<std::string_view> finished;
  for (auto& entry : entries_) {
    for (const auto& known : entry.times.profile.cases) {
      if (catalog.is_fixed(known.name)) case_names_.insert(known.name);
      if (entry.is_superseded) continue;
      entry.adds_a_case |= named.insert(known.name).second;
      if (known.seconds) entry.adds_a_case |= finished.insert(known.name).second;
    }
  }
}

void References::add_site(const std::string& build, const SiteRisk& site) {
  const auto& facets = table_.facets(build);
  const auto* position = &table_.position(build);
  Profile present(without_odd_passes(without(site.current, site.cut_short)));
  Profile old(without_odd_passes(without(site.earlier, site.cut_short)));
  const auto& step = site.trend.step;
  if (present.whole && step && step->kind == StepKind::cases) {
    for (const auto& known : old.cases) {
      if (present.find(known.name) == nullptr) retired_cases_.insert(known.name);
    }
  }
  const bool is_superseded = present.whole && present.cases.size() >= old.cases.size();
  if (!present.cases.empty())
    entries_.push_back({{build, facets, std::move(present), site.series}, position});
  if (!old.cases.empty())
    entries_.push_back(
        {{build, facets, std::move(old), site.series, true}, position, is_superseded});
}

const ReferenceTimes* References::in_names_of(const std::string& build,
                                              const ReferenceTimes& times) const {
  if (!catalog_.positions_move() || times.build == build) return &times;
  Names names;
  for (const auto& known : times.profile.cases) {
    names.push_back(catalog_.translate(known.name, times.build, build)
                        .value_or(catalog_.spelt_out(times.build, known.name)));
  }
  auto& copy = translations_.emplace_back(times);
  copy.profile = times.profile.renamed(std::move(names));
  return &copy;
}

std::vector<const ReferenceTimes*> References::most_similar(const Risk& risk) const {
  const auto& own = table_.position(risk.build);
  // In another build, from before a step, and how far its facets are.
  std::map<std::tuple<bool, bool, int>, std::vector<const Entry*>> by_rank;
  for (const auto& entry : entries_) {
    const auto& times = entry.times;
    const bool is_own = times.series == risk.worst().series;
    if (is_own ? !times.before_step : entry.is_superseded) continue;
    by_rank[{entry.position != &own, times.before_step, table_.distance(*entry.position, own)}]
        .push_back(&entry);
  }
  std::vector<const ReferenceTimes*> chosen;
  std::size_t whole = 0;
  for (const auto& [rank, entries] : by_rank) {
    for (const auto* entry : entries) {
      const bool is_whole = entry->times.profile.whole;
      if (chosen.size() < parameters::cross_build::nearest_references || entry->adds_a_case ||
          (is_whole && whole < parameters::cross_build::most_references)) {
        chosen.push_back(in_names_of(risk.build, entry->times));
        whole += static_cast<std::size_t>(is_whole);
      }
    }
  }
  return chosen;
}

std::vector<const ReferenceTimes*> References::of_build(const std::string& build) const {
  std::vector<const ReferenceTimes*> found;
  for (const auto& entry : entries_) {
    if (entry.times.build == build) found.push_back(&entry.times);
  }
  return found;
}

bool References::has_whole_run() const {
  return std::ranges::any_of(entries_,
                             [](const Entry& entry) { return entry.times.profile.whole; });
}

}  // namespace overrun
