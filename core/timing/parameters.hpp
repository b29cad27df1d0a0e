#pragma once

#include <array>
#include <cstddef>

// Every tuned number of the analyses. What users may set is in resources/policy.toml instead.
//
// A "share" is a fraction of the test's time limit unless its comment says otherwise. A "deviation"
// or "noise" is the standard deviation of the logarithm of a time, so 0.05 is about 5%.
// docs/reference/measurements.md says how to check a change to any of them.
namespace overrun::parameters {

namespace limits {
/// A pass disproves a limit only if it is longer by this factor and these seconds.
inline constexpr double outlasting_factor = 1.01;
inline constexpr double outlasting_seconds = 0.05;
/// A timeout must come this much later than a known limit to show that it was raised.
inline constexpr double raised_factor = 1.1;
/// A clock may show a kill a little early,
inline constexpr double early_kill_factor = 1.003;
/// and the kill may come late: by this fraction of a long limit,
inline constexpr double late_kill_fraction = 0.01;
/// and by these seconds of a short one, up to this fraction of it.
inline constexpr double late_kill_seconds = 0.5;
inline constexpr double most_late_kill_fraction = 0.1;
/// People choose limits that are multiples of these seconds, the roundest first.
inline constexpr std::array round_units{300.0, 60.0, 10.0, 5.0, 1.0, 0.5, 0.1};
/// One timeout is taken for a limit if it is a multiple of `unit`, and no longer than `up_to`. Any
/// other may have met a deadline for the whole run.
struct ChosenUnit {
  double unit;
  double up_to;
};
inline constexpr std::array chosen_units{ChosenUnit{1, 10}, ChosenUnit{5, 60}, ChosenUnit{10, 120},
                                         ChosenUnit{30, 1e9}, ChosenUnit{50, 1e9}};
/// A build's general limit is firm once so many tests time out at it.
inline constexpr int firm_votes = 2;
/// A limit from elsewhere does not hold in a build in which so many tests pass after longer.
inline constexpr int contrary_tests = 3;
}  // namespace limits

namespace windows {
/// A build with fewer nights in the window gets older ones, from at most so many windows before.
inline constexpr int least_nights = 5;
inline constexpr int most_older_windows = 4;
/// A gap is longer than this fraction of the window, and so many times the usual spacing of nights.
inline constexpr double gap_fraction = 0.5;
inline constexpr double gap_spacings = 4;
/// A submission is partial with less than this fraction of the runs of a full night, which is the
/// night at this quantile.
inline constexpr double partial_fraction = 0.5;
inline constexpr double usual_size_quantile = 0.75;
/// A night does not show that a test is gone if it has less than this fraction of the tests of that
/// test's last night, and lacks so many.
inline constexpr double short_night_fraction = 0.9;
inline constexpr std::size_t least_lacking_tests = 3;
/// A site is silent once the project has had more nights without it than this, and than this
/// multiple of its usual pause.
inline constexpr int silent_nights = 3;
inline constexpr double silent_pauses = 2;
}  // namespace windows

namespace machines {
/// A build with more sites than this, and fewer runs than this on each, runs on changing agents.
inline constexpr std::size_t most_fixed_sites = 3;
inline constexpr double least_runs_on_fixed_site = 3;
/// Quicker tests show nothing but start-up noise.
inline constexpr double least_test_seconds = 0.5;
/// So many tests must agree before a submission counts as slow or quick.
inline constexpr std::size_t least_tests = 3;
}  // namespace machines

namespace trends {
/// The smallest ratio that counts as a step, and as a change in the last few nights.
inline constexpr double least_step = 1.12;
inline constexpr double least_jump = 1.2;
/// How many standard errors a step or a slope must stand out, and how many deviations a jump.
inline constexpr double step_errors = 7.5;
inline constexpr double slope_errors = 4.5;
inline constexpr double jump_deviations = 3.5;
/// One in so many runs before a step may look like those after it, and the reverse.
inline constexpr int stray_before_one_in = 5;
inline constexpr int stray_after_one_in = 6;
/// Before so many runs without any stray, more are allowed.
inline constexpr std::size_t proven_step_runs = 10;
inline constexpr int stray_before_proven_one_in = 3;
/// A step is measured against so many runs before it, and searched for at so many places.
inline constexpr std::size_t runs_before_step = 10;
inline constexpr std::size_t most_candidates = 16;
/// Until a step has so many runs, they may scatter by only this fraction of its size.
inline constexpr std::size_t grown_step_runs = 5;
inline constexpr double young_step_scatter = 0.125;
/// A drift takes so many passes, and a rise by this fraction of their mean.
inline constexpr std::size_t least_drift_runs = 6;
inline constexpr double least_drift_rise = 0.1;
/// A drift that reaches the limit after more nights gets no date.
inline constexpr double farthest_drift_nights = 365;
/// The other tests must slow by this ratio before a step is put down to the machine.
inline constexpr double least_machine_step = 1.1;
}  // namespace trends

namespace case_changes {
/// Cases that come, go or quicken matter from this fraction of a run's time.
inline constexpr double least_fraction = 0.05;
/// A case is far quicker in less than this fraction of its least time in so many runs or more.
inline constexpr double quicker_fraction = 0.5;
inline constexpr std::size_t least_runs_before = 2;
/// A test must be quick on this many nights before that counts as a change.
inline constexpr int confirming_nights = 2;
/// A list of cases that changes so often, and in one of so many runs, is drawn anew each time.
inline constexpr std::size_t unstable_list_changes = 3;
inline constexpr std::size_t unstable_list_one_in = 3;
}  // namespace case_changes

namespace risks {
/// A site that takes this fraction of the slowest site's time is as bad as that one.
inline constexpr double about_as_slow = 0.97;
/// Tests get a closer look from this fraction of the policy's `watch_share`, to see drifts early.
inline constexpr double closer_look_fraction = 0.5;
/// Above so many runs in the window, tests that are far from any limit are left unread,
inline constexpr std::size_t large_project_runs = 200'000;
/// and so many tests of each build measure its machines.
inline constexpr int reference_tests = 15;
/// The first scan for slow tests keeps those that took these seconds.
inline constexpr double first_scan_seconds = 20;
}  // namespace risks

namespace profiles {
/// gtest prints 0 ms for anything shorter.
inline constexpr double shortest_case_seconds = 0.0005;
/// Finished cases tell a night's pace only if they took this fraction of the run.
inline constexpr double least_pace_fraction = 0.05;
/// How often case times and paces are fitted to each other.
inline constexpr int fitting_rounds = 3;
/// The robust mean pulls values in to so many median distances, but no nearer than this.
inline constexpr double outlier_distances = 4;
inline constexpr double least_outlier_distance = 0.1;
/// Rounds of the fit of times of which some are lower bounds.
inline constexpr int censored_rounds = 40;
}  // namespace profiles

namespace cross_build {
/// The deviation of one family from the overall ratio of two sets of runs. The last two were
/// measured on the Kokkos 2.7 tests: -O0 against -Og, and against -O2.
inline constexpr double within_build = 0.10;
inline constexpr double within_mode = 0.20;
inline constexpr double across_modes = 0.48;
/// How many shared families those figures count for.
inline constexpr double prior_families = 6;
/// The deviation of one twin from another: with their ratio known from other builds, differing only
/// in index types, and differing in the scalar.
inline constexpr double twins_with_ratio = 0.04;
inline constexpr double index_twins = 0.12;
inline constexpr double scalar_twins = 0.45;
/// How many builds `twins_with_ratio` counts for.
inline constexpr double prior_twin_builds = 2;
/// The deviation of the overall ratio of two builds that share no finished case.
inline constexpr double unscaled = 0.6;
/// A ratio rests on no fewer families than this, however quick they are.
inline constexpr double least_families = 0.3;
/// So many of the most similar builds are scaled to a build, and the best so many of those are
/// asked about one case.
inline constexpr std::size_t nearest_references = 16;
inline constexpr std::size_t most_references = 6;
/// Quicker cases give no ratio.
inline constexpr double least_case_seconds = 0.005;
/// Quick families are mostly set-up, which scales differently. They count from the first share,
/// and in full from the second.
inline constexpr double least_family_share = 0.002;
inline constexpr double full_family_share = 0.02;
/// An odd family pulls the ratio, and widens its scatter, by at most so many deviations.
inline constexpr double ratio_deviations = 3;
inline constexpr double scatter_deviations = 4;
/// This fraction of the best reference's variance is the build's own, and more cannot remove it.
inline constexpr double own_variance_fraction = 0.5;
}  // namespace cross_build

// These were fitted to the first half of four real histories, and checked on the second.
namespace next_runs {
/// So many runs tell how far a test strays, be they in the window or before it.
inline constexpr std::size_t record_runs = 40;
/// So many tell its level, each with this fraction of the next one's weight.
inline constexpr std::size_t level_runs = 14;
inline constexpr double level_decay = 0.7;
/// A pass in less than this fraction of the median time did not do the test's work.
inline constexpr double odd_pass_fraction = 0.2;
/// A change between two runs: the usual one, the largest that counts, and the fading of its weight.
inline constexpr double usual_change = 0.068;
inline constexpr double largest_change = 0.7;
inline constexpr double change_decay = 0.95;
/// No run counts as farther from the level than this.
inline constexpr double farthest_stray = 1.5;
/// Unless it is among the last few, none counts as more than this multiple of the second farthest,
/// or than the least.
inline constexpr std::size_t fresh_runs = 2;
inline constexpr double lone_stray_multiple = 2;
inline constexpr double least_lone_stray = 0.2;
/// What one side of the interval is summed from.
struct Weights {
  double extreme;  // on the test's farthest strays that way,
  double decay;    // whose weight fades by this with each run
  double own_change;
  double usual_change;          // on that of the build's tests,
  double usual_change_per_run;  // and again, divided by the number of runs
};
inline constexpr Weights above{0.85, 0.85, 0.6, 0.35, 2.2};
inline constexpr Weights below{1.23, 0.95, 0.08, 0, 0.3};
/// With fewer runs, the interval reaches as far below as above.
inline constexpr std::size_t least_runs_for_skew = 3;
inline constexpr double least_reach = 0.005;
}  // namespace next_runs

namespace calibration {
/// About so many series are learnt from, but at least so many of each build.
inline constexpr std::size_t pool_size = 300;
inline constexpr std::size_t least_series_per_build = 3;
/// With fewer passes, the limit hides a series' noise.
inline constexpr std::size_t least_passes_per_timeout = 2;
/// The last so many runs of each are forecast, if so many came before.
inline constexpr std::size_t replayed_runs = 20;
inline constexpr std::size_t least_runs_before = 3;
/// What is assumed counts for so many changes, and for so many errors of forecasts.
inline constexpr double prior_changes = 20;
inline constexpr double prior_errors = 200;
inline constexpr double least_stretch = 0.6;
inline constexpr double most_stretch = 1.6;
}  // namespace calibration

namespace chances {
/// The rate of timeouts is over so many runs. This fraction of the weight fades by `rate_decay`
/// with each run, and the rest is spread evenly.
inline constexpr std::size_t rate_runs = 14;
inline constexpr double fading_fraction = 0.6;
inline constexpr double rate_decay = 0.5;
/// Nothing is certain.
inline constexpr double least_chance = 0.001;
inline constexpr double most_chance = 0.99;
/// No result shows that contention is the cause, so running alone cures this fraction of timeouts.
inline constexpr double cured_by_running_alone = 0.5;
}  // namespace chances

namespace forecasts {
/// The noise that is assumed until runs show better, and how many nights that of a case counts for.
inline constexpr double usual_night_noise = 0.06;
inline constexpr double usual_case_noise = 0.05;
inline constexpr double prior_case_nights = 0.5;
/// Other builds tell of the cases' noise unless they are this erratic.
inline constexpr double erratic_noise = 0.25;
/// Cases account for a timeout if they can take this fraction of its time.
inline constexpr double accounted_fraction = 0.92;
/// A cut case of which nothing else is known: its median and upper end, over the time that it ran.
inline constexpr double cut_case_median = 1.4;
inline constexpr double cut_case_high = 2.5;
/// An estimate is given up once a lower bound rules out this much of it.
inline constexpr double refuted_fraction = 0.9999;
/// With more timeouts for each pass, the passes do not show how long the test needs.
inline constexpr std::size_t most_timeouts_per_pass = 3;
/// Totals alone make a timeout need at most so many times what it took, however the passes scatter.
inline constexpr double most_unseen_need = 1.5;
/// A case that finished so often is not redefined by the nights on which it was cut.
inline constexpr int settled_finishes = 3;
/// Most cases are quick, so one that no log names gets this fraction of the others' mean,
inline constexpr double unnamed_case_fraction = 0.25;
/// and all of them at most this share. The interval runs between these multiples of that guess.
inline constexpr double most_unnamed_share = 0.1;
inline constexpr double unnamed_low = 0.1;
inline constexpr double unnamed_high = 2;
/// A case with only a lower bound makes advice unverified from this share.
inline constexpr double noticeable_share = 0.01;
}  // namespace forecasts

namespace causes {
/// Bad nights stand apart from good ones, a machine is slow, and another build has slowed too,
/// from this ratio.
inline constexpr double clearly_slower = 1.2;
/// Builds that slow within so many days of each other do so from one cause.
inline constexpr int regression_days = 1;
/// An erratic test swings by this ratio from run to run: so often, and in one of so many runs.
inline constexpr double swing_ratio = 1.45;
inline constexpr int least_swings = 3;
inline constexpr int swing_one_in = 5;
/// Its slowest run takes so many times its quickest.
inline constexpr double erratic_spread = 2;
/// So many timeouts in a row are more than bad luck with other jobs.
inline constexpr std::ptrdiff_t steady_timeouts = 6;
/// A test that has just fallen to this fraction of its time may have been fixed.
inline constexpr double fixed_fraction = 0.7;
/// So may one that has left the limit after so many bad runs in a row.
inline constexpr std::ptrdiff_t bad_runs_before_fix = 3;
/// Slow nights are part of the baseline unless this fraction of the runs is without them.
inline constexpr double least_typical_fraction = 0.75;
}  // namespace causes

namespace hangs {
/// Finished cases tell the run's pace only if they usually take this share.
inline constexpr double least_pace_share = 0.005;
/// A case of which little is known hangs once it takes so many times its usual time; less, if that
/// comes and goes.
inline constexpr double usual_multiple = 5;
inline constexpr double intermittent_multiple = 2;
/// Any case must take so many times its longest time; less, if it was cut more than once.
inline constexpr double longest_multiple = 2;
inline constexpr double repeated_longest_multiple = 1.25;
/// A case that never finished may be endless if it takes this fraction of a timeout in so many
/// builds, or is new.
inline constexpr double stuck_fraction = 0.25;
inline constexpr std::size_t least_stuck_builds = 2;
/// For a case whose time is only estimated: this multiple, and so many deviations on top.
inline constexpr double estimate_multiple = 4;
inline constexpr double estimate_deviations = 2;
inline constexpr double case_variance = 0.01;
/// From this multiple, it is too early to say either.
inline constexpr double doubtful_multiple = 2;
/// Passes explain timeouts if their own upper end reaches this share.
inline constexpr double explaining_share = 0.95;
/// To bound a case by what passing runs leave for it takes so many passes. They may fall short of
/// the finished cases by the first fraction, and leave at least the second.
inline constexpr std::size_t least_passes = 3;
inline constexpr double pass_shortfall = 0.1;
inline constexpr double least_room = 0.05;
/// The shortest stall: a share, and a multiple of the set-up time, by how well that is known.
inline constexpr double measured_setup_share = 0.03;
inline constexpr double measured_setup_multiple = 0.3;
inline constexpr double estimated_setup_share = 0.05;
inline constexpr double estimated_setup_multiple = 1.5;
inline constexpr double unknown_setup_share = 0.2;
/// A case that was cut after this share, and `usual_multiple` of its longest time, is not put back.
inline constexpr double suspect_share = 0.2;
}  // namespace hangs

namespace remedies {
/// The types of a test that is far from its limit are timed on so many submissions, of which the
/// median passes over two odd ones.
inline constexpr std::size_t submissions_for_types = 5;
inline constexpr int most_parts = 8;
/// Where no run shows how long the test needs: half of the most, which leaves room to go on.
inline constexpr int shards_without_times = most_parts / 2;
/// The quickest cases stay in the first part, up to this fraction of its fair time, which keeps the
/// lists of the other parts short.
inline constexpr double quick_cases_fraction = 0.25;
/// A better balance is searched for in so many steps, among at most so many cases; more spread
/// evenly anyway. It must take this fraction off the slowest part.
inline constexpr int balance_steps = 20'000;
inline constexpr std::size_t most_cases_to_search = 200;
inline constexpr double least_balance_gain = 0.01;
/// Where no split is sure to fit, another part must take this fraction off the upper end.
inline constexpr double least_part_gain = 0.05;
/// The names of the moved cases must fit into one variable, for which Linux allows 128 KiB.
inline constexpr std::size_t most_filter_bytes = 100'000;
/// A case is dominant from this fraction of the test's time. Shrinking it is suggested if it can
/// keep this fraction of its own.
inline constexpr double dominant_fraction = 0.25;
inline constexpr double least_shrunk_fraction = 0.05;
/// The fullest shard gets so many times its fair part of the cases without times.
inline constexpr double shard_imbalance = 1.3;
/// From this share, cases without times decide whether a split works.
inline constexpr double much_unnamed_share = 0.2;
/// The quickest of so many groups of nights stands for those without contention,
inline constexpr std::size_t quiet_nights_one_in = 3;
/// and unless the test is erratic, running alone helps only if they stay under this share.
inline constexpr double quiet_night_share = 0.7;
/// So many of the last runs with a case show why it was switched off. If that was for time, the
/// test must since have come to need less than this fraction of what it did, against its limit.
inline constexpr std::size_t recalled_runs = 5;
inline constexpr double relieved_fraction = 0.8;
/// A new limit allows for at most this multiple of the longest time known or forecast.
inline constexpr double most_limit_margin = 2;
/// A new limit is a multiple of `unit` seconds if it is above `above`.
struct Rounding {
  double above;
  double unit;
};
inline constexpr std::array limit_roundings{Rounding{300, 60}, Rounding{30, 10}, Rounding{0, 1}};
}  // namespace remedies

namespace follow_ups {
/// A log that states this fraction of the new limit shows it in force,
inline constexpr double stated_limit_fraction = 0.99;
/// and so does a run that outlasts the old one by this factor and these seconds.
inline constexpr double outlasting_factor = 1.02;
inline constexpr double outlasting_seconds = 0.5;
/// Outputs are fetched for so many windows: one for the patch to be merged, one to see its effect.
inline constexpr int windows_followed = 2;
/// A patch that took effect is news for so many runs.
inline constexpr int news_runs = 3;
}  // namespace follow_ups

namespace evidence {
/// How many runs an advice cites, and how many tests that time out on the same nights.
inline constexpr std::size_t cited_runs = 3;
inline constexpr std::size_t named_tests = 20;
/// From these chances a timeout is called possible, and likely.
inline constexpr double possible_chance = 0.05;
inline constexpr double likely_chance = 0.5;
/// A site is quiet once the others have reported for more days without it.
inline constexpr int quiet_site_days = 4;
/// A build is quiet if it has results on less than this fraction of the nights.
inline constexpr double quiet_build_fraction = 0.5;
/// Outputs are fetched from so many similar builds,
inline constexpr std::size_t similar_builds = 3;
/// and one in so many may be of a failure, so that a flood of them cannot starve the forecast.
inline constexpr std::size_t failure_outputs_one_in = 3;
}  // namespace evidence

namespace failures {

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

}  // namespace failures

namespace compare {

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

}  // namespace compare

}  // namespace overrun::parameters
