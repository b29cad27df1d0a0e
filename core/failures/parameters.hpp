#pragma once

#include <cstddef>

// The tuned numbers of failures/ and compare/.

namespace overrun::parameters::failures {

// The state of a failure.

/// A run of passes or failures is no accident once its chance is below this.
inline constexpr double unlikely_chance = 0.05;
/// A failure is new for this many nights.
inline constexpr int new_nights = 3;
/// A test that still fails is said to have no result after this many nights without one.
inline constexpr int silent_nights = 3;
/// A site's last failure no longer counts once other sites have only passed for this many nights.
inline constexpr int nights_to_outlive_a_site = 3;
/// This many changes between passing and failing make a test flaky.
inline constexpr int flaky_flips = 3;
/// Failures are steady, whatever flips lie among them, once they span this many nights...
inline constexpr int steady_nights = 3;
/// ...and make up this share of the runs since they began.
inline constexpr double steady_failure_share = 0.85;
/// In the search for the first failure of a streak, a pass weighs as much as this many failures.
inline constexpr int pass_weight = 2;
/// This many passes in a row end that search.
inline constexpr int passes_before_a_streak = 3;
/// This many passes in a row, a week's worth, part one episode of flaky failures from the last.
inline constexpr std::size_t passes_before_an_episode = 7;
/// Agents only count as changing nightly in a build with fewer runs a night than this.
inline constexpr int runs_a_night_on_fixed_sites = 2;

// Signatures. Users keep their texts in issue links, so a change here can unlink a failure.

/// Bytes that are kept of a line of output.
inline constexpr std::size_t longest_line = 2000;
/// A match further into its line than this many bytes is quoted from the match on.
inline constexpr std::size_t longest_lead_in = longest_line / 2;
/// Bytes that are kept of a signature.
inline constexpr std::size_t longest_signature = 240;
/// Bytes that are read of a "Fatal Exception" block that does not end.
inline constexpr std::size_t longest_exception_block = 20'000;
/// Lines that are read below the first line of a gtest assertion.
inline constexpr int assertion_lines = 4;
/// An error this many bytes after the start of a gtest assertion may be one of its quoted values.
inline constexpr std::size_t assertion_reach = 500;
/// A source's verdict is a bare word such as SEGFAULT only if it is shorter than this.
inline constexpr std::size_t longest_verdict = 40;
/// Bytes of a signature's line that are searched for to find it in the output again.
inline constexpr std::size_t line_search_bytes = 200;

}  // namespace overrun::parameters::failures

namespace overrun::parameters::compare {

// Pairs of builds.

/// A test with no result in this many of a build's last nights has stopped running there.
inline constexpr int recent_nights = 3;
/// Builds that share more sites than this change agents, which leaves too few runs on each site.
inline constexpr std::size_t most_shared_sites = 3;
/// Revisions are told apart by this many characters.
inline constexpr std::size_t revision_length = 7;
/// One side may have this many more failures than the other and still be the same.
inline constexpr int stray_failures = 1;

// Times.

/// Each side needs this many nights before a ratio gets an interval.
inline constexpr int least_nights = 3;
/// Ratios within this factor do not matter.
inline constexpr double least_ratio = 1.1;
/// Nor do differences of less than this.
inline constexpr double least_difference_seconds = 0.1;
/// Shorter times are raised to this, so that a time of 0 has a logarithm.
inline constexpr double least_seconds = 0.001;
/// The least relative noise of a night. Logs round times, which can make a few nights look more
/// alike than any machine is.
inline constexpr double least_night_noise = 0.01;
/// The upper end of the 95% interval.
inline constexpr double interval_quantile = 0.975;
/// The share of the tests called slower or faster that may be so by chance.
inline constexpr double false_discovery_share = 0.05;
/// A pair of builds disagrees with the others when its ratio is this many standard errors away.
inline constexpr double disagreement_errors = 3;

// Pull requests. One run among thousands needs a wide margin.

/// A pull request is slower when it takes this many times the upper end of its base's forecast...
inline constexpr double pull_request_factor = 1.3;
/// ...and this much on top.
inline constexpr double pull_request_margin_seconds = 1;

// Steps in a long history.

/// The search ends after this many steps.
inline constexpr std::size_t most_steps = 6;
/// Runs that are searched at a time. A stretch without a step overlaps the next by half.
inline constexpr std::size_t step_search_runs = 40;
/// Fewer runs than this cannot show a step.
inline constexpr std::size_t least_step_runs = 3;

}  // namespace overrun::parameters::compare
