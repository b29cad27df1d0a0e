#include "timing/reconcile_logs.hpp"

#include "frameworks/frameworks.hpp"
#include "timing/profile.hpp"

namespace overrun {
namespace {

/// Details are shared, so a change goes to a copy.
CaseLog& log_to_change(StoredRun& run) {
  const auto details = std::make_shared<RunDetails>(*run.details);
  run.details = details;
  return *details->log;
}

const TestFramework* framework_in(const StoredRun& run) {
  return run.log() == nullptr ? nullptr : framework_with(run.log()->framework);
}

bool may_list_sections(const StoredRun& run) {
  const auto* framework = framework_in(run);
  return framework != nullptr && framework->may_list_sections(*run.log());
}

/// What the logs of a test that surely list only cases show.
class SureLogs {
 public:
  explicit SureLogs(const TestHistory& test) {
    for (const auto& series : test.series) {
      for (const auto& run : series.runs) {
        if (framework_in(run) == nullptr || may_list_sections(run)) continue;
        has_any_ = true;
        for (const auto& result : run.log()->cases) names_.insert(result.name);
        if (has_whole_log(run)) whole_.push_back(run.details);
      }
    }
  }

  bool has_any() const { return has_any_; }

  /// A section ends before its case, and takes no longer. Those at the end are of the cut case.
  void remove_sections(CaseLog& log) const {
    if (whole_.empty()) return;
    std::vector<CaseResult> cases;
    for (auto result = log.cases.rbegin(); result != log.cases.rend(); ++result) {
      const bool fits_in_next = cases.empty() || result->seconds <= cases.back().seconds;
      if (names_.contains(result->name) || !fits_in_next) cases.push_back(*result);
    }
    log.cases.assign(cases.rbegin(), cases.rend());
  }

  /// The case that follows these in every whole log that begins with them. Empty if none does, or
  /// if the order may be another each time.
  std::optional<std::string> case_after(const CaseLog& cut, bool may_shuffle) const {
    const auto count = cut.cases.size();
    std::set<std::string> next;
    std::size_t agreeing = 0;
    for (const auto& details : whole_) {
      const auto& cases = details->log->cases;
      if (details->log->filter.value_or("") != cut.filter.value_or("") || cases.size() <= count ||
          !std::ranges::equal(cut.cases, std::span(cases).first(count), {}, &CaseResult::name,
                              &CaseResult::name))
        continue;
      next.insert(cases[count].name);
      ++agreeing;
    }
    const bool is_in_order = !may_shuffle || (agreeing > 1 && agreeing == whole_.size());
    if (next.size() != 1 || !is_in_order) return std::nullopt;
    return *next.begin();
  }

 private:
  bool has_any_ = false;
  std::set<std::string> names_;
  std::vector<std::shared_ptr<const RunDetails>> whole_;
};

bool asks_for_durations(const std::string& command) {
  return contains(command, "--durations") || contains(command, "\"-d\"");
}

void settle_sections(StoredRun& run, const SureLogs& sure) {
  const auto& framework = *framework_in(run);
  const bool prints_times = asks_for_durations(run.details->command);
  // Any program may print `1.234 s: step`, which is all that version 2 shows before its end.
  const bool is_unproven = framework.id() == Framework::catch2_v2 && !sure.has_any() &&
                           !prints_times && !run.log()->cases.empty();
  auto& log = log_to_change(run);
  if (is_unproven) {
    log = {.truncated = log.truncated};
    return;
  }
  sure.remove_sections(log);
  if (!run.timed_out() || log.truncated || log.shard || !framework.names_only_finished_cases())
    return;
  // Without any time, nothing shows that this run printed them.
  if (log.cases.empty() && !prints_times) return;
  if (auto name = sure.case_after(log, framework.may_shuffle()))
    log.cases.push_back({std::move(*name), CaseStatus::interrupted});
}

/// Names each typed case as the newest run with its type does.
class PositionTracker {
 public:
  /// Takes the runs of a series, newest first.
  void rename_cases(StoredRun& run) {
    const auto details = run.details;
    CaseLog* changed = nullptr;
    for (std::size_t i = 0; i < details->log->cases.size(); ++i) {
      const auto& result = details->log->cases[i];
      if (result.type.empty()) continue;
      auto name = present_name(result);
      if (name == result.name) continue;
      if (changed == nullptr) changed = &log_to_change(run);
      changed->cases[i].name = std::move(name);
    }
  }

 private:
  std::string present_name(const CaseResult& result) {
    const auto known = types_.find(result.name);
    if (known != types_.end() && known->second == result.type) return result.name;
    if (!vocabulary_.is_positional(result.name)) return result.name;
    const auto spelling = vocabulary_.spelt_out(result.name, result.type);
    if (known == types_.end()) {
      types_[result.name] = result.type;
      names_.try_emplace(spelling, result.name);
      return result.name;
    }
    const auto moved = names_.find(spelling);
    return moved == names_.end() ? spelling : moved->second;
  }

  CaseVocabulary vocabulary_{Framework::gtest, {}, {}};
  std::map<std::string, std::string> types_;  // by name
  std::map<std::string, std::string> names_;  // by spelling
};

}  // namespace

void reconcile_logs(TestHistory& test) {
  std::optional<SureLogs> sure;
  for (auto& series : test.series) {
    PositionTracker positions;
    for (auto run = series.runs.rbegin(); run != series.runs.rend(); ++run) {
      if (framework_in(*run) == nullptr) continue;
      positions.rename_cases(*run);
      if (!may_list_sections(*run)) continue;
      if (!sure) sure.emplace(test);
      settle_sections(*run, *sure);
    }
  }
}

}  // namespace overrun
