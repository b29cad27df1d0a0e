#pragma once

#include "advice/advice.hpp"
#include "advice/follow_up.hpp"
#include "failures/failure_groups.hpp"
#include "failures/nights.hpp"

namespace overrun {

/// Something that a maintainer should see once.
struct News {
  enum class Kind { timeout, failure, patch_without_effect, near_limit, slower, no_results, fixed };

  Kind kind = Kind::timeout;
  std::string test;  // the first, if it is about several; empty if it is about builds
  Names builds;      // the worst first
  std::string text;
  /// One for each test and build in it. They stay the same for as long as it lasts, so that it is
  /// news again when it gains one.
  Names keys;
  const Risk* risk = nullptr;
  const FailureGroup* group = nullptr;
  const BuildNights* nights = nullptr;
};

/// Whether it still fails in the nightly builds, for another reason than time, and has no issue.
bool is_open_failure(const FailureGroup& group);

/// The tests in some groups of failures.
struct FailingTests {
  std::size_t now = 0;
  std::size_t lately = 0;  // flaky, or passing again but not yet known to be fixed
};
FailingTests count_failing(const std::vector<const FailureGroup*>& groups);

Names news_keys(const FailureGroup& group);

/// By kind. It points into its arguments. `advice` has the most urgent first.
std::vector<News> collect_news(const std::vector<const Advice*>& advice,
                               const std::vector<FailureGroup>& groups,
                               const std::vector<BuildNights>& nights,
                               const std::vector<FollowUp>& follow_ups);

/// "No results last night. It reported on 4 of the last 14."
std::string last_night_text(const BuildNights& row);

}  // namespace overrun
