#include "advice/cause.hpp"

#include "advice/hang.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace overrun {
namespace {

double median_seconds(RunSpan runs) {
  stats::Values seconds;
  for (const auto* run : runs) seconds.push_back(run->seconds.value_or(0));
  return stats::median(seconds);
}

std::string days_of(RunSpan runs) {
  Names days;
  for (const auto* run : runs) {
    if (!has(days, day_text(run->day()))) days.push_back(day_text(run->day()));
  }
  return days.size() > 3 ? counted(days.size(), "night") : join(days, ", ");
}

/// The rise in a series that its machine does not explain, established or not.
std::optional<Step> own_rise(const SiteRisk& site) {
  for (const auto& step : {site.trend.jump, site.trend.step}) {
    if (step && step->ratio > 1 && !step->new_filter && !step->is_the_machine()) return step;
  }
  return std::nullopt;
}

class CauseClassifier {
 public:
  CauseClassifier(const Risk& risk, const std::vector<Risk>& all_builds, const FitInput& input,
                  const Policy& policy)
      : risk_(risk),
        all_builds_(all_builds),
        input_(input),
        policy_(policy),
        site_(risk.worst()),
        runs_(timed(site_.current)),
        bad_(filter_runs(runs_, [&](const StoredRun& run) { return is_near_limit(run); })),
        good_(filter_runs(runs_, [&](const StoredRun& run) { return !is_near_limit(run); })) {}

  Diagnosis diagnose() const {
    if (runs_.empty()) return {Cause::unknown, "Its runs have no times."};
    if (bad_.empty()) return slow_cases();
    // A case that is slower everywhere looks like a hang where it is cut. If another build got
    // through the same rise, it is none.
    const auto rise = regression();
    if (rise && rise->finished_somewhere) return rise->diagnosis;
    if (auto found = hang()) return *found;
    if (auto found = slow_machine()) return *found;
    if (rise) return rise->diagnosis;
    for (const auto check : {&CauseClassifier::too_few_rows, &CauseClassifier::erratic,
                             &CauseClassifier::one_off, &CauseClassifier::unsettled}) {
      if (auto found = (this->*check)()) return *found;
    }
    return slow_cases();
  }

 private:
  bool is_near_limit(const StoredRun& run) const {
    return run.timed_out() || run.seconds >= policy_.act_share * input_.limit;
  }

  RunList all_but(const RunList& excluded) const {
    return filter_runs(site_.current, [&](const StoredRun& run) {
      return std::ranges::find(excluded, &run) == excluded.end();
    });
  }

  /// Whether the nights without trouble leave room, so that trouble is not their own noise.
  bool good_nights_are_safe() const {
    const auto model = fit_totals(good_);
    return good_.size() >= 2 && model &&
           model->forecast({}).high < policy_.ceiling_share * input_.limit &&
           median_seconds(bad_) > 1.2 * median_seconds(good_);
  }

  std::optional<Diagnosis> hang() const {
    auto all = site_.earlier;
    all.insert(all.end(), site_.current.begin(), site_.current.end());
    const auto sign = site_.timeouts > 0 ? sign_of_hang(all, input_) : std::nullopt;
    if (!sign) return std::nullopt;
    const auto passes = filter_runs(all, [](const StoredRun& run) { return !run.timed_out(); });
    const auto recent =
        filter_runs(site_.current, [](const StoredRun& run) { return !run.timed_out(); });
    return Diagnosis{Cause::hang,
                     *sign + " That is a hang, and disabling other cases would not cure it.",
                     recent.empty() ? passes : recent};
  }

  RunList slow_nights() const {
    const double usual = median_machine(good_.empty() ? runs_ : good_);
    return filter_runs(runs_, [&](const StoredRun& run) { return run.machine >= 1.2 * usual; });
  }

  std::optional<Diagnosis> slow_machine() const {
    const auto slow = slow_nights();
    const auto others = timed(all_but(slow));
    const double usual = median_seconds(others);
    const auto explained = [&](const StoredRun& run) {
      return std::ranges::count(slow, &run) > 0 &&
             run.machine / median_machine(others) >= std::sqrt(*run.seconds / usual);
    };
    const auto slowed = filter_runs(bad_, explained);
    const auto rest = filter_runs(bad_, [&](const StoredRun& run) { return !explained(run); });
    if (slowed.empty() || usual >= policy_.act_share * input_.limit ||
        std::ranges::any_of(rest, &StoredRun::timed_out))
      return std::nullopt;
    // Slow nights that last, or that are the rule, are the baseline.
    const auto lasting = RunSpan(runs_).last(static_cast<std::size_t>(
        std::ranges::find_if_not(runs_.rbegin(), runs_.rend(),
                                 [&](const StoredRun* run) { return explained(*run); }) -
        runs_.rbegin()));
    if (count_nights(slowed.size() > others.size() ? RunSpan(slowed) : lasting) >=
        policy_.baseline_nights)
      return std::nullopt;
    return Diagnosis{
        Cause::slow_machine,
        fmt::format("On {} the other tests at {} also took {:.1f} times as long as usual; on other "
                    "nights this one takes about {}.",
                    days_of(slowed), site_.series->place(),
                    median_machine(slowed) / median_machine(others), seconds_text(usual)),
        all_but(slow)};
  }

  struct Regression {
    Diagnosis diagnosis;
    bool finished_somewhere = false;
  };

  std::optional<Regression> regression() const {
    const auto rise = own_rise(site_);
    if (!rise) return std::nullopt;
    Names builds;
    bool finished = false;
    for (const auto& other : all_builds_) {
      for (const auto& site : other.sites) {
        const auto theirs = own_rise(site);
        if (other.build == risk_.build || !theirs ||
            std::chrono::abs(theirs->first->day() - rise->first->day()) > Days(1))
          continue;
        if (!has(builds, other.build)) builds.push_back(other.build);
        finished |= !theirs->first->timed_out() && theirs->ratio > 1.2;
      }
    }
    if (builds.empty()) return std::nullopt;
    const auto& revision = rise->first->submission->revision;
    return Regression{
        {Cause::regression,
         fmt::format("On {} it became {}{:.1f} times slower here, and slower in {} ({}), while the "
                     "machines did not. Look at the commits{}.",
                     day_text(rise->first->day()), rise->first->timed_out() ? "at least " : "",
                     rise->ratio, counted(builds.size(), "other build"),
                     shortened(join(builds, ", "), 200),
                     revision.empty() ? " of that night" : " up to " + revision),
         filter_runs(site_.current, [&](const StoredRun& run) { return &run >= rise->first; })},
        finished};
  }

  std::optional<Diagnosis> too_few_rows() const {
    if (site_.unseen_nights * 2 <= std::ssize(runs_)) return std::nullopt;
    return Diagnosis{Cause::unknown,
                     fmt::format("Only rows picked by status or time are known, and on {} it was "
                                 "not among them. Sync without that filter.",
                                 counted(static_cast<std::size_t>(site_.unseen_nights), "night")),
                     {},
                     true};
  }

  std::optional<Diagnosis> erratic() const {
    const auto level = [](const StoredRun* run) { return log_seconds(*run); };
    int swings = 0;
    for (std::size_t i = 1; i < runs_.size(); ++i) {
      swings += static_cast<int>(std::abs(level(runs_[i]) - level(runs_[i - 1])) > std::log(1.45));
    }
    const auto [quickest, slowest] = std::ranges::minmax(runs_, {}, level);
    if (swings < std::max<std::ptrdiff_t>(3, std::ssize(runs_) / 5) ||
        *slowest->seconds < 2 * *quickest->seconds)
      return std::nullopt;
    return Diagnosis{
        Cause::erratic,
        fmt::format("It swings between {} and {}{}, with {} in {}. That is the mark of contention "
                    "for cores or a GPU.",
                    seconds_text(*quickest->seconds), slowest->timed_out() ? "over " : "",
                    seconds_text(std::min(*slowest->seconds, input_.limit)),
                    counted(static_cast<std::size_t>(swings), "large jump"),
                    counted(runs_.size(), "run")),
        site_.current};
  }

  std::optional<Diagnosis> one_off() const {
    if (bad_.size() != 1 || (site_.trend.drift && !bad_[0]->timed_out()) || !good_nights_are_safe())
      return std::nullopt;
    return Diagnosis{
        Cause::one_off,
        fmt::format("It {} once, on {}; its other {} took about {}.",
                    bad_[0]->timed_out() ? "timed out" : "came near the limit", days_of(bad_),
                    counted(good_.size(), "run"), seconds_text(median_seconds(good_))),
        all_but(bad_)};
  }

  std::optional<Diagnosis> unsettled() const {
    if (count_nights(bad_) < policy_.baseline_nights && good_nights_are_safe() &&
        !site_.trend.drift) {
      return Diagnosis{
          Cause::unknown,
          fmt::format("It was slow on {}, against about {} on its other nights, and the machine "
                      "does not explain that. It takes {} to make a new baseline.",
                      days_of(bad_), seconds_text(median_seconds(good_)),
                      counted(static_cast<std::size_t>(policy_.baseline_nights), "night")),
          all_but(bad_), true};
    }
    const auto& jump = site_.trend.jump;
    if (jump && jump->ratio < 0.7 && !is_near_limit(*runs_.back())) {
      return Diagnosis{
          Cause::slow_cases,
          fmt::format("It was near or over the limit, but since {} it takes {}. That may be a fix; "
                      "wait for more nights.",
                      day_text(jump->first->day()), seconds_text(*runs_.back()->seconds)),
          site_.current, true};
    }
    return std::nullopt;
  }

  Diagnosis slow_cases() const {
    Diagnosis diagnosis{Cause::slow_cases, "", all_but(slow_nights())};
    // Slow nights that are this common are part of the baseline.
    if (timed(diagnosis.typical_runs).size() * 4 < runs_.size() * 3)
      diagnosis.typical_runs = site_.current;
    if (const auto& step = site_.trend.step; step && (step->new_filter || step->ratio > 1)) {
      diagnosis.evidence =
          step->new_filter ? fmt::format("Its filter changed on {}; only the runs since count.",
                                         day_text(step->first->day()))
          : step->is_the_machine()
              ? fmt::format(
                    "Since {} all tests at {} take {:.1f} times as long; that is the new baseline.",
                    day_text(step->first->day()), site_.series->place(), step->machine_ratio)
              : fmt::format("Since {} it takes {}{:.1f} times as long, in this build only.",
                            day_text(step->first->day()),
                            step->first->timed_out() ? "at least " : "", step->ratio);
    }
    return diagnosis;
  }

  const Risk& risk_;
  const std::vector<Risk>& all_builds_;
  const FitInput& input_;
  const Policy& policy_;
  const SiteRisk& site_;
  RunList runs_;
  RunList bad_;  // timed out, or passed at a time that calls for action
  RunList good_;
};

}  // namespace

std::string_view name_of(Cause cause) {
  constexpr std::array names{"slow_cases", "hang",    "slow_machine", "regression",
                             "erratic",    "one_off", "unknown"};
  return names.at(static_cast<std::size_t>(cause));
}

Diagnosis diagnose(const Risk& risk, const std::vector<Risk>& all_builds, const FitInput& input,
                   const Policy& policy) {
  return CauseClassifier(risk, all_builds, input, policy).diagnose();
}

}  // namespace overrun
