#include "advice/hang.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace overrun {
namespace {

bool is_logged_timeout(const StoredRun* run) {
  return run->timed_out() && run->log() != nullptr;
}
bool is_pass(const StoredRun* run) {
  return run->status == Status::passed && run->seconds;
}

/// How much slower than usual the run's finished cases were. Empty if they were too few to tell.
std::optional<double> pace_of(const CaseLog& log, const Profile& own, double limit) {
  double typical = 0;
  for (const auto& result : log.cases) {
    if (const auto* known = own.find(result.name); known != nullptr && result.seconds)
      typical += known->seconds.value_or(0);
  }
  return typical > 0.005 * limit ? std::optional(log.finished_seconds() / typical) : std::nullopt;
}

/// Whether the test was cut in this case before, and has passed since.
bool comes_and_goes(RunSpan runs, const std::string& name) {
  const auto is_cut_there = [&](const StoredRun* run) {
    return is_logged_timeout(run) && run->log()->interrupted() != nullptr &&
           run->log()->interrupted()->name == name;
  };
  return std::ranges::count_if(runs, is_cut_there) > 1 &&
         std::any_of(std::ranges::find_if(runs, is_cut_there), runs.end(), is_pass);
}

struct Expectation {
  double usual = 0;
  double plausible = 0;  // the longest that it could take without hanging
};

std::optional<Expectation> expect_of(const CaseLog& log, RunSpan runs, const Profile& own,
                                     const CrossBuildEstimator& borrower, bool pace_is_known) {
  const auto& name = log.interrupted()->name;
  // A case that is simply slower than it was does not get better in between.
  const bool intermittent = comes_and_goes(runs, name);
  if (const auto* known = own.find(name); known != nullptr && known->seconds) {
    return Expectation{
        *known->seconds,
        std::max((intermittent && pace_is_known ? 2 : 5) * *known->seconds, 2 * known->longest)};
  }
  if (const auto belief = borrower.estimate(name)) {
    const double usual = std::exp(belief->log_seconds);
    const double deviation = std::hypot(
        belief->deviation, belief->evidence == Evidence::twin ? 0 : borrower.scale_deviation());
    return Expectation{usual, usual * 4 * std::exp(2 * deviation)};
  }
  // Where passing output is truncated, the case fits at least into what the passes leave for it.
  stats::Values passes;
  for (const auto* run : runs) {
    if (is_pass(run)) passes.push_back(*run->seconds);
  }
  const double rest = stats::median(passes) - log.finished_seconds();
  if (passes.size() < 3 || rest < -0.1 * log.finished_seconds() ||
      !(intermittent || log.finished_seconds() > 0))
    return std::nullopt;
  const double room = std::max(rest, 0.05 * log.finished_seconds());
  return Expectation{room, (intermittent ? 2 : 5) * room};
}

}  // namespace

std::optional<std::string> sign_of_hang(RunSpan runs, const FitInput& input) {
  const auto latest = std::find_if(runs.rbegin(), runs.rend(), is_logged_timeout);
  if (latest == runs.rend()) return std::nullopt;
  const auto& run = **latest;
  const auto& log = *run.log();
  if (log.truncated || log.cases.empty() ||
      (log.interrupted() != nullptr ? !seconds_in_cut_case(run) : log.finished_seconds() == 0))
    return std::nullopt;

  const Profile own(runs);
  const CrossBuildEstimator borrower(own, input.build, input.facets, input.donors, input.limit,
                                     0.01);
  const auto pace = pace_of(log, own, input.limit);
  const double slowness = std::max({pace.value_or(1), static_cast<double>(run.machine), 1.0});
  const auto overhead = borrower.overhead();
  const double outside = overhead ? std::exp(overhead->log_seconds) * slowness : 0;
  const double stalled = run.seconds.value_or(0) - log.finished_seconds() - outside;
  // Set-up time that is not known well must not pass for a stall.
  const double least_stall = own.overhead ? 0.03 * input.limit + 0.3 * outside
                             : overhead   ? 0.05 * input.limit + 1.5 * outside
                                          : 0.2 * input.limit;
  if (stalled < least_stall) return std::nullopt;
  if (log.interrupted() == nullptr) {
    return fmt::format("On {} it spent {} outside any case, after its last finished one.",
                       day_text(run.day()), seconds_text(stalled));
  }
  const auto expected = expect_of(log, runs, own, borrower, pace.has_value());
  if (!expected || stalled < expected->plausible * slowness) return std::nullopt;
  return fmt::format(
      "{} normally takes {} or less, but on {} it ran for {} until the limit struck.",
      log.interrupted()->name, seconds_text(expected->usual), day_text(run.day()),
      seconds_text(stalled));
}

}  // namespace overrun
