#include "report/timing_text.hpp"

#include <fmt/core.h>

namespace overrun {
namespace {

std::string days_text(RunSpan runs) {
  constexpr std::size_t most_dates = 3;
  Names days;
  for (const auto* run : runs) {
    if (!has(days, day_text(run->day()))) days.push_back(day_text(run->day()));
  }
  return days.size() > most_dates ? counted(days.size(), "night") : join(days, ", ");
}

/// A step into timeouts shows only a lower bound.
std::string_view at_least(const Step& step) {
  return step.first->timed_out() ? "at least " : "";
}

std::string_view side_reason_text(SideReason reason) {
  switch (reason) {
    case SideReason::experimental: return "of a pull request or in the group Experimental";
    case SideReason::partial: return "in a submission with few of the build's tests";
    case SideReason::picked: return "picked by status or time";
    case SideReason::after_gap: return "dated long after the others";
    case SideReason::other_filter: break;
  }
  return "under another filter";
}

struct SignWords {
  const Risk& risk;

  std::string place() const { return place_text(*risk.worst().series); }

  std::string operator()(std::monostate /*steady*/) const { return ""; }

  std::string operator()(const NoTimes& /*sign*/) const { return "Its runs have no times."; }

  std::string operator()(const CutShort& sign) const {
    return fmt::format(
        "On {} it was cut after {}, though it had been allowed longer before. Either a deadline "
        "ended the whole run, as ctest --stop-time does, or its limit was lowered; another timeout "
        "at that time would show the latter.",
        day_text(sign.run->day()), seconds_text(*sign.run->seconds));
  }

  std::string operator()(const Hang& hang) const {
    if (hang.is_doubtful) {
      return fmt::format(
          "{} has never finished here. Going by its twin or other builds it takes about {}, but on "
          "{} it ran for {}. It may hang, or be far slower here; one run with a far higher limit "
          "would tell.",
          hang.case_name, seconds_text(hang.usual_seconds), day_text(hang.day),
          seconds_text(hang.stalled_seconds));
    }
    const std::string verdict =
        " That is a hang, unless just that part became far slower; disabling other cases would "
        "cure neither.";
    if (hang.case_name.empty()) {
      return fmt::format("On {} it spent {} outside any case, after its last finished one.",
                         day_text(hang.day), seconds_text(hang.stalled_seconds)) +
             verdict;
    }
    return fmt::format(
               "{} normally takes {} or less, but on {} it ran for {} until the limit struck.",
               hang.case_name, seconds_text(hang.usual_seconds), day_text(hang.day),
               seconds_text(hang.stalled_seconds)) +
           verdict;
  }

  std::string operator()(const NeverFinishes& sign) const {
    return fmt::format(
        "{} is cut in {}, and no run is known to have finished it. It may hang, or just be slow; "
        "one run with a far higher limit would tell.",
        sign.case_name, counted(sign.builds, "build"));
  }

  std::string operator()(const SlowMachine& sign) const {
    return fmt::format(
        "On {} the other tests at {} also took {:.1f} times as long as usual; on other nights this "
        "one takes about {}.",
        days_text(sign.slowed), place(), sign.machine_ratio, seconds_text(sign.usual_seconds));
  }

  std::string operator()(const Regression& sign) const {
    constexpr std::size_t longest_list = 200;
    const auto& revision = sign.rise.first->submission->revision;
    return fmt::format(
        "On {} it became {}{:.1f} times slower here, and slower in {} ({}), while the machines did "
        "not. Look at the commits{}.",
        day_text(sign.rise.first->day()), at_least(sign.rise), sign.rise.ratio,
        counted(sign.other_builds.size(), "other build"),
        shortened(join(sign.other_builds, ", "), longest_list),
        revision.empty() ? " of that night" : " up to " + revision);
  }

  std::string operator()(const PickedRows& sign) const {
    return fmt::format(
        "Only rows picked by status or time are known, and on {} it was not among them. Sync "
        "without that filter.",
        counted(static_cast<std::size_t>(sign.unseen_nights), "night"));
  }

  std::string operator()(const Swings& sign) const {
    const double slowest = std::min(*sign.slowest->seconds, *risk.limit.seconds);
    return fmt::format(
        "It swings between {} and {}{}, with {} in {}. The usual cause of that is contention for "
        "cores or a GPU.",
        seconds_text(*sign.quickest->seconds), sign.slowest->timed_out() ? "over " : "",
        seconds_text(slowest), counted(static_cast<std::size_t>(sign.swings), "large jump"),
        counted(sign.runs, "run"));
  }

  std::string operator()(const OneBadNight& sign) const {
    return fmt::format("It {} once, on {}; its other {} took about {}.",
                       sign.run->timed_out() ? "timed out" : "came near the limit",
                       day_text(sign.run->day()), counted(sign.other_runs, "run"),
                       seconds_text(sign.usual_seconds));
  }

  std::string operator()(const FewSlowNights& sign) const {
    return fmt::format(
        "It was slow on {}, against about {} on its other nights, and the machine does not explain "
        "that. It takes {} to make a new baseline.",
        days_text(sign.slow), seconds_text(sign.usual_seconds),
        counted(static_cast<std::size_t>(sign.baseline_nights), "night"));
  }

  std::string operator()(const MaybeFixed& sign) const {
    return fmt::format(
        "It was near or over the limit, but since {} it takes {}. That may be a fix; wait for more "
        "nights.",
        day_text(sign.since), seconds_text(sign.seconds));
  }

  std::string operator()(const MaybeChanged& sign) const {
    return fmt::format(
        "On {} some of its cases were far quicker than ever, or gone. That may be a fix or one odd "
        "run; the next night will tell.",
        day_text(sign.day));
  }

  std::string operator()(const NewBaseline& sign) const {
    const auto& step = sign.step;
    const auto day = day_text(step.first->day());
    if (step.kind == StepKind::parts)
      return fmt::format("Since {} it runs as {}; only those runs count.", day,
                         counted(static_cast<std::size_t>(step.first->parts), "test"));
    if (step.kind == StepKind::limit)
      return fmt::format("Its limit was raised by {}; only the runs since count.", day);
    if (step.kind == StepKind::cases)
      return fmt::format("Its cases changed on {}; only the runs since count.", day);
    if (step.kind == StepKind::filter)
      return fmt::format("Its filter changed on {}; only the runs since count.", day);
    if (step.is_the_machine()) {
      return fmt::format(
          "Since {} all tests at {} take {:.1f} times as long; that is the new baseline.", day,
          place(), step.machine_ratio);
    }
    return fmt::format("Since {} it takes {}{:.1f} times as long.", day, at_least(step),
                       step.ratio);
  }
};

}  // namespace

std::string forecast_text(const Forecast& forecast) {
  const auto low_without_unit = replace_all(seconds_text(forecast.low), " s", "");
  return fmt::format("about {} ({} to {})", seconds_text(forecast.seconds), low_without_unit,
                     seconds_text(forecast.high));
}

std::string worst_text(const Risk& risk) {
  const auto& site = risk.worst();
  if (!site.worst_seconds) return "";
  return (site.timeouts > 0 ? "≥ " : "") + seconds_text(*site.worst_seconds);
}

std::string_view limit_source_text(LimitSource source) {
  switch (source) {
    case LimitSource::flag: return "the one that you gave";
    case LimitSource::policy: return "set in the policy";
    case LimitSource::log: return "stated in a log";
    case LimitSource::test_timeouts: return "taken from this test's timeouts";
    case LimitSource::patch: return "the one that a saved patch set";
    case LimitSource::other_site: return "taken from this test at another site of the build";
    case LimitSource::other_build: return "assumed from this test in another build";
    case LimitSource::build_timeouts: return "assumed from other timeouts in this build";
    case LimitSource::project_timeouts: return "assumed from other timeouts in this project";
    case LimitSource::ctest_default: return "assumed to be CTest's default";
    case LimitSource::unknown: break;
  }
  return "unknown: the test passed after longer than any limit seen";
}

std::string set_aside_text(const Risk& risk) {
  std::map<SideReason, std::size_t> counts;
  for (const auto* side : risk.set_aside) ++counts[side->reason];
  Names parts;
  for (const auto& [reason, count] : counts)
    parts.push_back(fmt::format("{} {}", counted(count, "run"), side_reason_text(reason)));
  return parts.empty() ? "" : "Not counted: " + join(parts, ", and ") + ".";
}

std::string gap_text(Day gap_ends) {
  return fmt::format(
      "The results from {0} on are dated long after all others. Until more nights follow, the "
      "earlier ones still count; if the date is right, --from {0} leaves them out.",
      day_text(gap_ends));
}

std::string future_submissions_text(const std::vector<SubmissionPtr>& submissions) {
  const auto& last = *submissions.back();
  return fmt::format("Left out {} dated in the future, such as {} at {} on {}. Check that clock.",
                     counted(submissions.size(), "submission"), last.build, last.site,
                     day_text(last.day));
}

std::string place_text(const Series& series) {
  return series.pooled ? "changing agents" : series.site();
}

std::string sign_text(const Sign& sign, const Risk& risk) {
  return std::visit(SignWords{risk}, sign);
}

}  // namespace overrun
