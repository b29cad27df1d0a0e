#include "advice/cause.hpp"

#include "advice/hang.hpp"
#include "timing/parameters.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace overrun {
namespace {

namespace causes = parameters::causes;

/// The rise in a series that its machine does not explain, established or not.
std::optional<Step> own_rise(const SiteRisk& site) {
  for (const auto& step : {site.trend.jump, site.trend.step}) {
    if (step && step->ratio > 1 && step->kind == StepKind::time && !step->is_the_machine())
      return step;
  }
  return std::nullopt;
}

/// The odd passes that were far quicker than even the cases which the timeouts finished. A pass
/// beside a hang is quick too, but it has done that work.
RunList passes_without_work(RunSpan runs) {
  stats::Values finished;
  for (const auto* run : runs) {
    if (run->timed_out() && run->log() != nullptr)
      finished.push_back(run->log()->finished_seconds());
  }
  const double least = parameters::next_runs::odd_pass_fraction * stats::median(finished);
  return filter_runs(without(runs, without_odd_passes(runs)),
                     [&](const StoredRun& run) { return run.seconds < least; });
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
        current_(without(site_.current, site_.cut_short)),
        runs_(timed(current_)),
        bad_(filter_runs(runs_, [&](const StoredRun& run) { return is_near_limit(run); })),
        good_(filter_runs(runs_, [&](const StoredRun& run) { return !is_near_limit(run); })) {}

  Diagnosis diagnose() const {
    if (auto found = cut_short()) return *found;
    if (runs_.empty()) return {Cause::unknown, NoTimes{}};
    if (bad_.empty()) return slow_cases(current_);
    // A case that is slower everywhere looks like a hang where it is cut. If another build got
    // through the same rise, it is none.
    const auto rise = regression();
    if (rise && rise->finished_somewhere) return regression_diagnosis(*rise);
    if (auto found = hang()) return *found;
    if (auto sign = sign_of_endless_case(risk_, all_builds_, input_))
      return {.cause = Cause::unknown, .sign = *sign, .unsettled = true};
    if (auto found = maybe_changed()) return *found;
    if (auto found = slow_machine()) return *found;
    if (rise) return regression_diagnosis(*rise);
    if (auto found = too_few_rows()) return *found;
    if (auto found = erratic()) return *found;
    if (auto found = one_off()) return *found;
    if (auto found = few_slow_nights()) return *found;
    if (auto found = maybe_fixed()) return *found;
    return slow_cases(without_rare_slow_nights());
  }

 private:
  bool is_near_limit(const StoredRun& run) const {
    return run.timed_out() || run.seconds >= policy_.act_share * input_.limit;
  }

  RunList all_but(const RunList& excluded) const { return without(current_, excluded); }

  /// Whether the nights without trouble leave room, so that trouble is not their own noise.
  bool good_nights_are_safe() const {
    const auto forecast = forecast_from_totals(good_);
    return good_.size() >= 2 && forecast && forecast->high < policy_.ceiling_share * input_.limit &&
           median_seconds(bad_) > causes::clearly_slower * median_seconds(good_);
  }

  std::optional<Diagnosis> cut_short() const {
    if (!bad_.empty() || current_.size() == site_.current.size()) return std::nullopt;
    return Diagnosis{Cause::unknown, CutShort{site_.cut_short.back()}, current_, true};
  }

  std::optional<Diagnosis> hang() const {
    if (std::ranges::none_of(runs_, &StoredRun::timed_out)) return std::nullopt;
    auto all = without(site_.earlier, site_.cut_short);
    all.insert(all.end(), current_.begin(), current_.end());
    const auto without_work = passes_without_work(all);
    all = without(all, without_work);
    const auto sign = sign_of_hang(all, input_);
    if (!sign) return std::nullopt;
    if (sign->is_doubtful)
      return Diagnosis{.cause = Cause::unknown, .sign = *sign, .unsettled = true};
    const auto passes = filter_runs(all, [](const StoredRun& run) { return !run.timed_out(); });
    const auto recent = filter_runs(without(current_, without_work),
                                    [](const StoredRun& run) { return !run.timed_out(); });
    return Diagnosis{Cause::hang, *sign, recent.empty() ? passes : recent};
  }

  RunList slow_nights() const {
    const double usual = median_machine(good_.empty() ? runs_ : good_);
    return filter_runs(
        runs_, [&](const StoredRun& run) { return run.machine >= causes::clearly_slower * usual; });
  }

  std::optional<Diagnosis> slow_machine() const {
    const auto slow = slow_nights();
    const auto others = timed(all_but(slow));
    const double usual = median_seconds(others);
    const double usual_machine = median_machine(others);
    const auto explained = [&](const StoredRun& run) {
      return std::ranges::binary_search(slow, &run) &&
             run.machine / usual_machine >= std::sqrt(*run.seconds / usual);
    };
    const auto slowed = filter_runs(bad_, explained);
    const auto rest = filter_runs(bad_, [&](const StoredRun& run) { return !explained(run); });
    if (slowed.empty() || usual >= policy_.act_share * input_.limit ||
        std::ranges::any_of(rest, &StoredRun::timed_out))
      return std::nullopt;
    // Slow nights that last, that keep coming back or that are the rule, are the baseline.
    auto lasting = RunSpan(runs_).last(0);
    while (lasting.size() < runs_.size() && explained(*runs_[runs_.size() - lasting.size() - 1]))
      lasting = RunSpan(runs_).last(lasting.size() + 1);
    const auto is_between = [&](const StoredRun* run) {
      return slowed.front() < run && run < slowed.back();
    };
    if (slowed.size() > others.size() || std::ranges::any_of(others, is_between)) lasting = slowed;
    if (count_nights(lasting) >= policy_.baseline_nights) return std::nullopt;
    const double ratio = median_machine(slowed) / usual_machine;
    return Diagnosis{Cause::slow_machine, SlowMachine{slowed, ratio, usual}, all_but(slow)};
  }

  std::optional<Regression> regression() const {
    const auto rise = own_rise(site_);
    if (!rise) return std::nullopt;
    std::set<std::string> builds;
    bool finished = false;
    for (const auto& other : all_builds_) {
      for (const auto& site : other.sites) {
        const auto theirs = own_rise(site);
        if (other.build == risk_.build || !theirs ||
            std::chrono::abs(theirs->first->day() - rise->first->day()) >
                Days(causes::regression_days))
          continue;
        builds.insert(other.build);
        finished |= !theirs->first->timed_out() && theirs->ratio > causes::clearly_slower;
      }
    }
    if (builds.empty()) return std::nullopt;
    return Regression{*rise, {builds.begin(), builds.end()}, finished};
  }

  Diagnosis regression_diagnosis(const Regression& found) const {
    const auto is_since = [&](const StoredRun& run) { return &run >= found.rise.first; };
    return {Cause::regression, found, filter_runs(current_, is_since)};
  }

  std::optional<Diagnosis> too_few_rows() const {
    if (site_.absence.unseen_nights * 2 <= std::ssize(runs_)) return std::nullopt;
    return Diagnosis{.cause = Cause::unknown,
                     .sign = PickedRows{site_.absence.unseen_nights},
                     .unsettled = true};
  }

  std::optional<Diagnosis> erratic() const {
    // Running alone does not help where all tests of a night are slow.
    const auto level = [](const StoredRun* run) {
      return log_seconds(*run) - std::log(static_cast<double>(run->machine));
    };
    const auto last_pass =
        std::find_if_not(runs_.rbegin(), runs_.rend(), std::mem_fn(&StoredRun::timed_out));
    if (last_pass - runs_.rbegin() >= causes::steady_timeouts) return std::nullopt;
    int swings = 0;
    for (std::size_t i = 1; i < runs_.size(); ++i) {
      swings += static_cast<int>(std::abs(level(runs_[i]) - level(runs_[i - 1])) >
                                 std::log(causes::swing_ratio));
    }
    const auto [quickest, slowest] = std::ranges::minmax(runs_, {}, &StoredRun::seconds);
    const auto least_swings =
        std::max<std::ptrdiff_t>(causes::least_swings, std::ssize(runs_) / causes::swing_one_in);
    if (swings < least_swings || *slowest->seconds < causes::erratic_spread * *quickest->seconds)
      return std::nullopt;
    return Diagnosis{Cause::erratic, Swings{quickest, slowest, swings, runs_.size()}, current_};
  }

  std::optional<Diagnosis> one_off() const {
    if (bad_.size() != 1 || (site_.trend.drift && !bad_[0]->timed_out()) || !good_nights_are_safe())
      return std::nullopt;
    return Diagnosis{Cause::one_off, OneBadNight{bad_[0], good_.size(), median_seconds(good_)},
                     all_but(bad_)};
  }

  std::optional<Diagnosis> few_slow_nights() const {
    if (count_nights(bad_) >= policy_.baseline_nights || !good_nights_are_safe() ||
        site_.trend.drift)
      return std::nullopt;
    const FewSlowNights sign{bad_, median_seconds(good_), policy_.baseline_nights};
    return Diagnosis{
        .cause = Cause::unknown, .sign = sign, .typical_runs = all_but(bad_), .unsettled = true};
  }

  Diagnosis wait_for_more_nights(Sign sign) const {
    return {.cause = Cause::slow_cases,
            .sign = std::move(sign),
            .typical_runs = current_,
            .unsettled = true};
  }

  std::optional<Diagnosis> maybe_changed() const {
    const auto* run = site_.trend.cases_may_have_changed;
    if (run == nullptr) return std::nullopt;
    return wait_for_more_nights(MaybeChanged{run->day()});
  }

  std::optional<Diagnosis> maybe_fixed() const {
    const auto is_near = [&](const StoredRun* run) { return is_near_limit(*run); };
    const auto last_bad = std::find_if(runs_.rbegin(), runs_.rend(), is_near);
    if (last_bad == runs_.rbegin()) return std::nullopt;
    const auto bad_in_a_row = std::find_if_not(last_bad, runs_.rend(), is_near) - last_bad;
    const RunSpan since(last_bad.base(), runs_.end());
    const bool recovered_after_bad_runs =
        bad_in_a_row >= causes::bad_runs_before_fix &&
        median_seconds(bad_) > causes::clearly_slower * median_seconds(since);
    const auto& jump = site_.trend.jump;
    if (!recovered_after_bad_runs && !(jump && jump->ratio < causes::fixed_fraction))
      return std::nullopt;
    return wait_for_more_nights(MaybeFixed{since.front()->day(), median_seconds(since)});
  }

  RunList without_rare_slow_nights() const {
    const auto slow = slow_nights();
    const auto in_trouble =
        filter_runs(slow, [&](const StoredRun& run) { return is_near_limit(run); });
    const bool are_rare = count_nights(in_trouble) < policy_.baseline_nights &&
                          static_cast<double>(runs_.size() - slow.size()) >=
                              causes::least_typical_fraction * static_cast<double>(runs_.size());
    return are_rare ? all_but(slow) : current_;
  }

  Diagnosis slow_cases(RunList typical_runs) const {
    Diagnosis diagnosis{Cause::slow_cases, {}, std::move(typical_runs)};
    const auto& step = site_.trend.step;
    if (step && (step->kind != StepKind::time || step->ratio > 1))
      diagnosis.sign = NewBaseline{*step};
    return diagnosis;
  }

  const Risk& risk_;
  const std::vector<Risk>& all_builds_;
  const FitInput& input_;
  const Policy& policy_;
  const SiteRisk& site_;
  RunList current_;
  RunList runs_;  // those of them with a time
  RunList bad_;   // timed out, or passed at a time that calls for action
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
