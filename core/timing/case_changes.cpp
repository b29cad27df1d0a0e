#include "timing/case_changes.hpp"

#include "frameworks/frameworks.hpp"
#include "timing/parameters.hpp"
#include "timing/profile.hpp"

#include <unordered_map>
#include <utility>

namespace overrun {
namespace {

namespace changes = parameters::case_changes;

/// A run whose output lists its cases without a gap.
class LoggedRun {
 public:
  LoggedRun(const StoredRun& run, std::size_t index)
      : run_(&run), index_(index), cut_seconds_(seconds_in_cut_case(run)) {}

  const StoredRun& run() const { return *run_; }
  std::size_t index() const { return index_; }
  const std::vector<CaseResult>& cases() const { return run_->log()->cases; }
  /// For the case that was cut, a lower bound.
  double seconds_at(std::size_t position) const {
    return cases()[position].seconds.value_or(cut_seconds_.value_or(0));
  }

  /// `hint` is where the name most likely stands.
  std::optional<std::size_t> position_of(const std::string& name, std::size_t hint) const {
    if (hint < cases().size() && cases()[hint].name == name) return hint;
    if (positions_.empty()) {
      for (std::size_t i = 0; i < cases().size(); ++i) positions_.try_emplace(cases()[i].name, i);
    }
    const auto found = positions_.find(name);
    if (found == positions_.end()) return std::nullopt;
    return found->second;
  }

 private:
  const StoredRun* run_;
  std::size_t index_;
  std::optional<double> cut_seconds_;
  mutable std::unordered_map<std::string_view, std::size_t> positions_;
};

using LoggedRuns = std::span<const LoggedRun>;

/// The time of the cases of `own` that `other` is proven to lack. A run that was cut proves that
/// only of the cases that would have come before the cut.
double seconds_lacking(const LoggedRun& own, const LoggedRun& other) {
  double proven = 0;
  double unproven = 0;
  double first_unproven = 0;
  std::size_t reached = 0;  // in `other`
  bool is_in_order = true;
  for (std::size_t i = 0; i < own.cases().size(); ++i) {
    const auto position = other.position_of(own.cases()[i].name, reached);
    if (!position) {
      if (unproven == 0) first_unproven = own.seconds_at(i);
      unproven += own.seconds_at(i);
      continue;
    }
    is_in_order &= *position >= reached;
    reached = *position + 1;
    proven += std::exchange(unproven, 0);
  }
  const bool share_no_case = reached == 0;
  if (has_whole_log(other.run()) || share_no_case) return proven + unproven;
  if (!is_in_order) return 0;
  const bool other_went_on = reached < other.cases().size();
  return other_went_on && unproven > 0 ? proven + first_unproven : proven;
}

bool lists_differ(const LoggedRun& a, const LoggedRun& b) {
  const bool one_begins_the_other =
      std::ranges::mismatch(a.cases(), b.cases(), {}, &CaseResult::name, &CaseResult::name).in1 -
          a.cases().begin() ==
      std::min(std::ssize(a.cases()), std::ssize(b.cases()));
  const auto& shorter = a.cases().size() < b.cases().size() ? a : b;
  if (one_begins_the_other &&
      (a.cases().size() == b.cases().size() || !has_whole_log(shorter.run())))
    return false;
  return seconds_lacking(a, b) + seconds_lacking(b, a) >=
         changes::least_fraction * std::max(*a.run().seconds, *b.run().seconds);
}

int nights_of(LoggedRuns logged) {
  RunList runs;
  for (const auto& each : logged) runs.push_back(&each.run());
  return count_nights(runs);
}

bool case_list_keeps_changing(std::size_t count, LoggedRuns logged) {
  return count >= changes::unstable_list_changes &&
         count * changes::unstable_list_one_in >= logged.size();
}

bool are_shuffled(LoggedRuns logged) {
  const auto* framework = framework_with(logged.back().run().log()->framework);
  if (framework != nullptr && framework->may_shuffle()) return true;
  std::size_t other_starts = 0;
  for (std::size_t i = 1; i < logged.size(); ++i)
    other_starts +=
        static_cast<std::size_t>(logged[i].cases()[0].name != logged[i - 1].cases()[0].name);
  return case_list_keeps_changing(other_starts, logged);
}

std::optional<CaseChange> last_list_change(LoggedRuns logged) {
  // Where the order changes, a run that was cut does not show which cases there are.
  const bool needs_whole_logs = are_shuffled(logged);
  const auto differ = [&](const LoggedRun& a, const LoggedRun& b) {
    return (!needs_whole_logs || has_whole_log(a.run()) || has_whole_log(b.run())) &&
           lists_differ(a, b);
  };
  std::optional<CaseChange> last;
  std::size_t count = 0;
  const auto* former = &logged.front();
  for (std::size_t i = 1; i < logged.size(); ++i) {
    if (differ(*former, logged[i])) {
      const bool is_taken_back = i + 1 < logged.size() && !differ(*former, logged[i + 1]);
      if (is_taken_back) continue;
      const bool did_little = logged[i].run().seconds <
                              parameters::next_runs::odd_pass_fraction * *former->run().seconds;
      last = {logged[i].index(),
              !did_little || nights_of(logged.subspan(i)) >= changes::confirming_nights};
      ++count;
    }
    former = &logged[i];
  }
  // A test that picks other cases every night has not changed.
  if (case_list_keeps_changing(count, logged)) return std::nullopt;
  return last;
}

/// What the cases that have been far quicker since `first` than ever before save.
double seconds_saved_since(LoggedRuns logged, std::size_t first) {
  const auto& before = logged[first - 1];
  const auto& after = logged[first];
  double saved = 0;
  for (std::size_t position = 0; position < after.cases().size(); ++position) {
    const auto& result = after.cases()[position];
    const auto former = before.position_of(result.name, position);
    if (!former || !result.seconds ||
        *result.seconds >= changes::quicker_fraction * before.seconds_at(*former))
      continue;
    double least_before = before.seconds_at(*former);
    double most_since = 0;
    for (std::size_t i = 0; i < logged.size(); ++i) {
      const auto at = logged[i].position_of(result.name, position);
      if (!at) continue;
      if (i >= first) {
        most_since = std::max(most_since, logged[i].seconds_at(*at));
      } else if (logged[i].cases()[*at].seconds) {
        least_before = std::min(least_before, logged[i].seconds_at(*at));
      }
    }
    if (most_since < changes::quicker_fraction * least_before) saved += least_before - most_since;
  }
  return saved;
}

std::optional<CaseChange> last_quickening(LoggedRuns logged) {
  for (auto first = logged.size(); first-- > changes::least_runs_before;) {
    if (seconds_saved_since(logged, first) >=
        changes::least_fraction * *logged[first - 1].run().seconds)
      return CaseChange{logged[first].index(),
                        nights_of(logged.subspan(first)) >= changes::confirming_nights};
  }
  return std::nullopt;
}

}  // namespace

std::optional<CaseChange> last_case_change(RunSpan runs) {
  std::vector<LoggedRun> all;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const auto* log = runs[i]->log();
    if (log != nullptr && !log->truncated && !log->cases.empty()) all.emplace_back(*runs[i], i);
  }
  if (all.size() < 2) return std::nullopt;
  const auto logged =
      LoggedRuns(all).last(std::min(all.size(), parameters::next_runs::record_runs));
  const auto list_change = last_list_change(logged);
  const auto quickening = last_quickening(logged);
  if (!list_change || (quickening && quickening->index > list_change->index)) return quickening;
  return list_change;
}

}  // namespace overrun
