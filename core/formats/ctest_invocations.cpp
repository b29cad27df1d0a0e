#include "formats/ctest_invocations.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace overrun {
namespace {

/// Older ones were killed, and will print no more.
constexpr std::size_t most_open_invocations = 64;

bool is_failure_for_ctest(const Run& run) {
  const bool could_not_start = run.status == Status::skipped && run.detail != "Skipped" &&
                               run.detail != "Not Run (Disabled)";
  return run.status >= Status::failed || could_not_start;
}

}  // namespace

CtestInvocations::Invocation& CtestInvocations::begin_invocation() {
  if (open_.size() == most_open_invocations) open_.erase(open_.begin());
  open_.push_back(all_.size());
  auto& invocation = all_.emplace_back();
  invocation.submission.site = site;
  invocation.submission.build = build;
  return invocation;
}

CtestInvocations::Invocation& CtestInvocations::invocation_for(const TestKey& test,
                                                               std::optional<int> total) {
  bool is_taken = false;
  for (auto place = open_.rbegin(); place != open_.rend(); ++place) {
    auto& invocation = all_[*place];
    if (total && invocation.total && total != invocation.total) continue;
    if (total && invocation.counted.contains(test)) {
      is_taken = true;
      continue;
    }
    mixes_equal_runs_ |= is_taken;
    return invocation;
  }
  return begin_invocation();
}

Run& CtestInvocations::add_result(const std::string& number, std::optional<int> total, Run run) {
  const TestKey test{number, run.test};
  auto& invocation = invocation_for(test, total);
  auto& runs = invocation.submission.runs;
  if (total) {
    invocation.total = total;
    invocation.counted.insert(test);
  }
  const auto [attempt, is_first] = invocation.latest_attempt.try_emplace(test, runs.size());
  if (!is_first) runs[std::exchange(attempt->second, runs.size())].retried = true;
  if (run.status != Status::passed) failed_numbers_.insert(number);
  return runs.emplace_back(std::move(run));
}

void CtestInvocations::add_summary(int tests, int failures) {
  stated_tests_ += tests;
  stated_failures_ += failures;
  if (open_.empty()) begin_invocation();
  // Disabled tests are in a result line's total, but not in the summary's.
  const auto distance = [&](std::size_t place) {
    return std::abs(all_[place].total.value_or(tests) - tests);
  };
  last_closed_ = *std::ranges::min_element(open_.rbegin(), open_.rend(), {}, distance);
  all_[*last_closed_].has_summary = true;
  std::erase(open_, *last_closed_);
}

void CtestInvocations::add_listed_failure(const std::string& number, Run run) {
  if (!failed_numbers_.insert(number).second) return;
  if (!last_closed_) {
    has_only_the_list_ = all_.empty();
    if (all_.empty()) begin_invocation().submission.extent = Extent::by_outcome;
    last_closed_ = all_.size() - 1;
  }
  all_[*last_closed_].submission.runs.push_back(std::move(run));
}

void CtestInvocations::check_totals(Names& warnings) {
  std::int64_t tests = 0;
  std::int64_t failures = 0;
  for (auto& invocation : all_) {
    if (!invocation.has_summary) {
      invocation.submission.extent = std::min(invocation.submission.extent, Extent::some);
      if (std::ssize(invocation.counted) < invocation.total) {
        warnings.push_back(fmt::format("has a run of ctest that ends after {} of its {} tests",
                                       invocation.counted.size(), *invocation.total));
      }
      continue;
    }
    for (const auto& run : invocation.submission.runs) {
      if (run.retried || run.detail == "Not Run (Disabled)") continue;
      ++tests;
      failures += static_cast<int>(is_failure_for_ctest(run));
    }
  }
  if (tests >= stated_tests_ && failures >= stated_failures_) return;
  warnings.push_back(totals_warning(stated_tests_, stated_failures_, tests, failures));
  // `ctest --progress` prints only the failures.
  const auto extent = tests == failures ? Extent::by_outcome : Extent::some;
  for (auto& invocation : all_)
    invocation.submission.extent = std::min(invocation.submission.extent, extent);
}

ParsedResults CtestInvocations::finish(const Names& unfinished) {
  ParsedResults results;
  check_totals(results.warnings);
  if (has_only_the_list_)
    results.warnings.emplace_back("has only the list of failed tests, without their times");
  if (mixes_equal_runs_) {
    results.warnings.emplace_back(
        "runs the same tests several times at once, and no label tells those runs apart");
  }
  if (!unfinished.empty()) {
    auto& last = open_.empty() ? begin_invocation() : all_[open_.back()];
    last.submission.extent = std::min(last.submission.extent, Extent::some);
    last.submission.note = "Still running when the log ended: " + join(unfinished, ", ");
  }
  for (auto& invocation : all_) {
    if (!invocation.submission.runs.empty() || !invocation.submission.note.empty())
      results.submissions.push_back(std::move(invocation.submission));
  }
  return results;
}

}  // namespace overrun
