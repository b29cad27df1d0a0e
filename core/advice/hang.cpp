#include "advice/hang.hpp"

#include "frameworks/frameworks.hpp"
#include "timing/parameters.hpp"

#include <algorithm>
#include <cmath>

namespace overrun {
namespace {

namespace hangs = parameters::hangs;

bool is_logged_timeout(const StoredRun* run) {
  return run->timed_out() && run->log() != nullptr;
}
bool is_pass(const StoredRun* run) {
  return run->status == Status::passed && run->seconds;
}

bool is_pass_of_unknown_cases(const StoredRun* run) {
  return is_pass(run) && !has_whole_log(*run);
}

/// How much slower than usual the run's finished cases were. Empty if they were too few to tell.
std::optional<double> pace_of(const CaseLog& log, const Profile& own, double limit) {
  double typical = 0;
  for (const auto& result : log.cases) {
    if (const auto* known = own.find(result.name); known != nullptr && result.seconds)
      typical += known->seconds.value_or(0) / own.rounds;
  }
  if (typical <= hangs::least_pace_share * limit) return std::nullopt;
  return log.finished_seconds() / typical;
}

bool is_cut_in(const StoredRun* run, const std::string& name) {
  return is_logged_timeout(run) && run->log()->interrupted() != nullptr &&
         run->log()->interrupted()->name == name;
}

/// Whether the test was cut in this case before, and has passed since.
bool comes_and_goes(RunSpan runs, const std::string& name) {
  const auto is_cut_there = [&](const StoredRun* run) { return is_cut_in(run, name); };
  return std::ranges::count_if(runs, is_cut_there) > 1 &&
         std::any_of(std::ranges::find_if(runs, is_cut_there), runs.end(), is_pass);
}

/// The longest that a case with known times could take without hanging, at the usual pace.
double plausible_seconds(const Profile::Case& known, RunSpan runs, bool pace_is_known) {
  const bool is_well_known =
      pace_is_known && known.finishes >= parameters::forecasts::settled_finishes;
  const auto cuts =
      std::ranges::count_if(runs, [&](const StoredRun* run) { return is_cut_in(run, known.name); });
  if (is_well_known && cuts > 1) return hangs::repeated_longest_multiple * known.longest;
  const double beyond_longest = hangs::longest_multiple * known.longest;
  if (is_well_known || (pace_is_known && comes_and_goes(runs, known.name))) return beyond_longest;
  return std::max(hangs::usual_multiple * *known.seconds, beyond_longest);
}

struct Expectation {
  double usual = 0;
  double plausible = 0;  // the longest that it could take without hanging
  /// From this time on, it is as likely to hang as to be slow.
  std::optional<double> doubtful;
};

std::optional<Expectation> expect_of(const CaseLog& log, RunSpan runs, const Profile& own,
                                     const CrossBuildEstimator& estimator, bool pace_is_known) {
  const auto& name = log.interrupted()->name;
  if (const auto* known = own.find(name); known != nullptr && known->seconds)
    return Expectation{*known->seconds, plausible_seconds(*known, runs, pace_is_known)};
  if (const auto guess = estimator.estimate(name)) {
    const double usual = std::exp(guess->log_seconds);
    const double deviation = std::hypot(
        guess->deviation, guess->basis == TimeBasis::twin ? 0 : estimator.scale_deviation());
    const double high = usual * std::exp(hangs::estimate_deviations * deviation);
    Expectation expected{usual, hangs::estimate_multiple * high};
    // With no case finished in both builds, this one may be many times slower throughout.
    if (guess->basis == TimeBasis::twin ||
        estimator.scale_deviation() < parameters::cross_build::unscaled)
      expected.doubtful = hangs::doubtful_multiple * high;
    return expected;
  }
  // Where passing output is truncated, the case fits at least into what the passes leave for it.
  stats::Values passes;
  for (const auto* run : runs) {
    if (is_pass_of_unknown_cases(run)) passes.push_back(*run->seconds);
  }
  // A case that is simply slower than it was does not get better in between.
  const bool intermittent = comes_and_goes(runs, name);
  const double rest = stats::median(passes) - log.finished_seconds();
  if (passes.size() < hangs::least_passes ||
      rest < -hangs::pass_shortfall * log.finished_seconds() ||
      !(intermittent || log.finished_seconds() > 0))
    return std::nullopt;
  const double room = std::max(rest, hangs::least_room * log.finished_seconds());
  const double multiple = intermittent ? hangs::intermittent_multiple : hangs::usual_multiple;
  return Expectation{room, multiple * room};
}

/// Whether the log of a timeout shows how long it had been at the point where it was cut.
bool shows_where_it_stood(const StoredRun& run) {
  const auto& log = *run.log();
  if (log.truncated || log.cases.empty()) return false;
  if (log.interrupted() != nullptr) return seconds_in_cut_case(run).has_value();
  const auto* framework = framework_with(log.framework);
  const bool was_between_cases = framework == nullptr || framework->logs_starts() || log.announced;
  return was_between_cases && log.finished_seconds() > 0;
}

/// Set-up time that is not known well must not pass for a stall.
double least_stall(const std::optional<TimeEstimate>& setup, double setup_seconds, double limit) {
  if (!setup) return hangs::unknown_setup_share * limit;
  if (setup->basis == TimeBasis::measured)
    return hangs::measured_setup_share * limit + hangs::measured_setup_multiple * setup_seconds;
  return hangs::estimated_setup_share * limit + hangs::estimated_setup_multiple * setup_seconds;
}

/// The case in which the latest timeout spent much of its time, or null.
const std::string* case_that_fills_timeouts(const Risk& risk) {
  const auto& runs = risk.worst().current;
  const auto latest = std::find_if(runs.rbegin(), runs.rend(), is_logged_timeout);
  if (latest == runs.rend()) return nullptr;
  const auto seconds = seconds_in_cut_case(**latest);
  if (!seconds || *seconds < hangs::stuck_fraction * *(*latest)->seconds) return nullptr;
  return &(*latest)->log()->interrupted()->name;
}

}  // namespace

std::optional<Hang> sign_of_hang(RunSpan runs, const FitInput& input) {
  const auto latest = std::find_if(runs.rbegin(), runs.rend(), is_logged_timeout);
  if (latest == runs.rend()) return std::nullopt;
  const auto& run = **latest;
  const auto& log = *run.log();
  if (!shows_where_it_stood(run)) return std::nullopt;
  const Profile own(runs);
  const CrossBuildEstimator estimator(own, input.build, input.facets, *input.catalog,
                                      input.references, input.limit, hangs::case_variance);
  const auto pace = pace_of(log, own, input.limit);
  const double slowness = std::max({pace.value_or(1), static_cast<double>(run.machine), 1.0});
  const auto overhead = estimator.overhead();
  const double outside = overhead ? std::exp(overhead->log_seconds) * slowness : 0;
  const double stalled = run.seconds.value_or(0) - log.finished_seconds() - outside;
  if (stalled < least_stall(overhead, outside, input.limit)) return std::nullopt;
  if (log.interrupted() == nullptr) return Hang{run.day(), stalled};
  const auto expected = expect_of(log, runs, own, estimator, pace.has_value());
  if (!expected) return std::nullopt;
  const double taken = stalled * own.rounds / slowness;
  if (taken < expected->doubtful.value_or(expected->plausible)) return std::nullopt;
  return Hang{run.day(), stalled, log.interrupted()->name, expected->usual / own.rounds,
              taken < expected->plausible};
}

std::optional<NeverFinishes> sign_of_endless_case(const Risk& risk,
                                                  const std::vector<Risk>& all_builds,
                                                  const FitInput& input) {
  const auto* stuck = case_that_fills_timeouts(risk);
  if (stuck == nullptr) return std::nullopt;
  const Profile own(risk.worst().current);
  const auto finishes_in = [&](const Profile& profile) {
    const auto* known = profile.find(*stuck);
    return known != nullptr && known->seconds;
  };
  const auto finishes_there = [&](const ReferenceTimes* other) {
    return finishes_in(other->profile);
  };
  if (finishes_in(own) || std::ranges::any_of(input.references, finishes_there))
    return std::nullopt;
  std::size_t builds = 0;
  for (const auto& other : all_builds) {
    // A pass whose output is not known has finished it too.
    if (other.test == risk.test &&
        std::ranges::any_of(other.worst().current, is_pass_of_unknown_cases))
      return std::nullopt;
    const auto* theirs = case_that_fills_timeouts(other);
    builds += static_cast<std::size_t>(theirs != nullptr && *theirs == *stuck);
  }
  const auto passed_without_it = [](const StoredRun& run) {
    return is_pass(&run) && has_whole_log(run);
  };
  const bool is_new = std::ranges::any_of(risk.worst().series->runs, passed_without_it);
  if (builds < hangs::least_stuck_builds && !is_new) return std::nullopt;
  return NeverFinishes{*stuck, builds};
}

bool may_hide_a_hang(RunSpan runs, double limit) {
  const auto shows_its_place = [](const StoredRun* run) {
    return is_logged_timeout(run) && shows_where_it_stood(*run);
  };
  if (std::ranges::none_of(runs, &StoredRun::timed_out) ||
      std::ranges::any_of(runs, shows_its_place))
    return false;
  const auto passes =
      forecast_from_totals(filter_runs(runs, [](const StoredRun& run) { return is_pass(&run); }));
  return !passes || passes->high < hangs::explaining_share * limit;
}

}  // namespace overrun
