#include "advice/cover.hpp"

#include "timing/parameters.hpp"

#include <unordered_map>

namespace overrun {
namespace {

/// What a site's outputs show, from its newest one back to the newest that lists all cases.
struct SiteCover {
  std::unordered_map<std::string_view, Cover> by_case;
  std::set<std::string_view> failed;
  bool passed_unseen = false;  // a pass has truncated output

  explicit SiteCover(const SiteRisk& site) {
    int broken = 0;  // the last runs, which failed without listing their cases
    bool is_last = true;
    for (auto position = site.current.rbegin(); position != site.current.rend(); ++position) {
      const auto& run = **position;
      if (run.log() != nullptr)
        read(run, site.still_runs() && broken < parameters::case_changes::confirming_nights);
      if (has_whole_log(run)) break;
      is_last &= is_bad(run);
      broken += static_cast<int>(is_last);
    }
  }

  void read(const StoredRun& run, bool still_runs) {
    passed_unseen |= still_runs && run.log()->truncated && run.status == Status::passed;
    for (const auto& result : run.log()->cases) {
      if (result.status == CaseStatus::skipped) continue;
      if (result.status == CaseStatus::failed) failed.insert(result.name);
      const bool passes = still_runs && result.status == CaseStatus::passed && !run.timed_out() &&
                          !failed.contains(result.name);
      auto& cover = by_case[result.name];
      cover = std::max(cover, passes ? Cover::passes : Cover::runs);
    }
  }
};

/// A case that was cut after far longer than it ever took.
bool looks_hung(const Profile::Case& known, double limit) {
  return known.seconds && known.bound > parameters::hangs::usual_multiple * known.longest &&
         known.bound > parameters::hangs::suspect_share * limit;
}

}  // namespace

std::map<std::string, Cover> find_cover(const Advice& advice, const References& references) {
  std::map<std::string, Cover> covers;
  const auto raise = [&](const std::string& name, Cover cover) {
    auto& known = covers[name];
    known = std::max(known, cover);
  };
  bool passed_unseen = false;
  for (const auto& site : advice.risk.sites) {
    if (site.outdated) continue;
    const SiteCover own(site);
    passed_unseen |= own.passed_unseen;
    for (const auto& [name, cover] : own.by_case) raise(std::string(name), cover);
  }
  // A shard's filter does not say which cases it ran.
  if (passed_unseen && !advice.invocation.shard) {
    for (const auto& name : references.case_names()) raise(name, Cover::inferred);
  }
  if (advice.model) {
    for (const auto& estimate : advice.model->cases) {
      if (advice.catalog->is_real_name(estimate.name)) raise(estimate.name, Cover::runs);
    }
  }
  const auto filter = advice.invocation.read_filter();
  std::erase_if(covers, [&](const auto& entry) { return !filter->runs(entry.first); });
  return covers;
}

std::set<std::string> cases_seen_failing(const Risk& risk, const References& references) {
  std::set<std::string> failing;
  for (const auto& site : risk.sites) {
    for (const auto& run : site.series->runs) {
      if (run.log() == nullptr || run.status == Status::passed) continue;
      for (const auto& result : run.log()->cases) {
        const bool crashed = result.status == CaseStatus::interrupted && !run.timed_out();
        if (result.status == CaseStatus::failed || crashed) failing.insert(result.name);
      }
    }
  }
  for (const auto* reference : references.of_build(risk.build)) {
    for (const auto& known : reference->profile.cases) {
      if (looks_hung(known, risk.limit.seconds.value_or(0))) failing.insert(known.name);
    }
  }
  return failing;
}

}  // namespace overrun
