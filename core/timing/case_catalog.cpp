#include "timing/case_catalog.hpp"

#include "timing/runs.hpp"

#include <fmt/core.h>

#include <utility>

namespace overrun {

CaseCatalog::CaseCatalog(const std::vector<const Series*>& all_series,
                         const DeclaredTypes& declared) {
  for (const auto* series : all_series) read(*series);
  std::set<TypedName> cases;
  for (const auto& [build, types] : types_by_build_) {
    for (const auto& [name, type] : types) {
      if (type.empty()) continue;
      cases.insert({name, type});
      types_[name] = type;
    }
  }
  for (const auto& [build, types] : types_by_build_) {
    for (const auto& [name, type] : types) {
      if (type.empty()) cases.insert({name, ""});
    }
  }
  vocabulary_ = CaseVocabulary(framework_, cases, declared);
  for (const auto& each : cases) parts_[each] = vocabulary_.split(each.name, each.type);

  const auto has_position = [](const auto& entry) {
    return !entry.first.type.empty() || !entry.second.position.empty();
  };
  positions_move_ = std::ranges::any_of(parts_, has_position) && builds_disagree();
  if (positions_move_) spell_out_positions();
}

void CaseCatalog::read(const Series& series) {
  auto& types = types_by_build_[series.build()];
  const CaseLog* newer = nullptr;
  bool is_counted = false;
  for (auto run = series.runs.rbegin(); run != series.runs.rend(); ++run) {
    const auto* log = run->log();
    if (log == nullptr || log->framework == Framework::none) continue;
    framework_ = std::max(framework_, log->framework);
    if (log->announced && !log->shard && !std::exchange(is_counted, true))
      counts_[filter_of(*run).value_or("")].insert(*log->announced);
    for (std::size_t i = 0; i < log->cases.size(); ++i) {
      const auto& result = log->cases[i];
      // Most nights list the same cases.
      if (newer != nullptr && i < newer->cases.size() && newer->cases[i].name == result.name &&
          newer->cases[i].type == result.type)
        continue;
      if (auto& type = types[result.name]; type.empty()) type = result.type;
    }
    newer = log;
  }
}

/// A build that was cut early shows few of its types, but still how many cases it has.
bool CaseCatalog::builds_disagree() const {
  for (const auto& [build, types] : types_by_build_) {
    for (const auto& [name, type] : types) {
      if (!type.empty() && types_.at(name) != type) return true;
    }
  }
  return std::ranges::any_of(counts_, [](const auto& entry) { return entry.second.size() > 1; });
}

void CaseCatalog::spell_out_positions() {
  for (const auto& [build, types] : types_by_build_) {
    for (const auto& [name, type] : types) {
      if (is_fixed(name)) continue;
      const auto spelling = spelt_out(build, name);
      spelt_out_parts_[spelling] = parts_.at({name, type});
      // A list may hold a type twice.
      auto& first = names_.try_emplace({build, spelling}, name).first->second;
      first = std::min(first, name);
    }
  }
}

std::string CaseCatalog::type_of(const std::string& build, const std::string& name) const {
  const auto* types = &types_;
  if (positions_move_) {
    const auto own = types_by_build_.find(build);
    if (own == types_by_build_.end()) return "";
    types = &own->second;
  }
  const auto found = types->find(name);
  return found == types->end() ? "" : found->second;
}

CaseName CaseCatalog::parts(const std::string& build, const std::string& name) const {
  if (!is_real_name(name)) return spelt_out_parts_.at(name);
  const TypedName typed{name, type_of(build, name)};
  const auto found = parts_.find(typed);
  return found == parts_.end() ? vocabulary_.split(name, typed.type) : found->second;
}

std::string CaseCatalog::spelt_out(const std::string& build, const std::string& name) const {
  if (is_fixed(name) || !is_real_name(name)) return name;
  const auto type = type_of(build, name);
  if (type.empty()) return fmt::format("{} of {}", name, build);
  return vocabulary_.spelt_out(name, type);
}

std::optional<std::string> CaseCatalog::translate(const std::string& name, const std::string& from,
                                                  const std::string& to) const {
  if (from == to || (is_fixed(name) && is_real_name(name))) return name;
  const auto found = names_.find({to, spelt_out(from, name)});
  if (found == names_.end()) return std::nullopt;
  return found->second;
}

}  // namespace overrun
