#include "timing/forecast/model_fit.hpp"

#include "frameworks/filter_text.hpp"
#include "frameworks/frameworks.hpp"
#include "timing/parameters.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace overrun {
namespace {

using stats::square;

namespace forecasts = parameters::forecasts;

constexpr double tiny = 1e-9;  // keeps a divisor above 0

Forecast exactly(double seconds) {
  return {seconds, seconds, seconds};
}

/// The guess, given that the case ran for `bound` without finishing.
Forecast above_bound(const std::optional<TimeEstimate>& guess, double bound) {
  const Forecast unsupported{forecasts::cut_case_median * bound, bound,
                             forecasts::cut_case_high * bound};
  if (!guess) return unsupported;
  if (guess->deviation == 0) return exactly(std::exp(guess->log_seconds));
  double excluded = 0;
  if (bound > 0)
    excluded = stats::normal_cdf((std::log(bound) - guess->log_seconds) / guess->deviation);
  if (excluded > forecasts::refuted_fraction) return unsupported;
  const auto quantile = [&](double p) {
    return std::exp(guess->log_seconds +
                    guess->deviation * stats::normal_quantile(excluded + p * (1 - excluded)));
  };
  return {quantile(0.5), quantile(1 - stats::high_quantile), quantile(stats::high_quantile)};
}

bool exceeds(double seconds, const std::optional<TimeEstimate>& guess) {
  return !guess || seconds > std::exp(guess->log_seconds);
}

struct Totals {
  double seconds = 0;
  std::size_t passes = 0;
  std::size_t timeouts = 0;
};

std::optional<Totals> totals_of(RunSpan runs) {
  stats::Values passes;
  stats::Values timeouts;
  for (const auto* run : without_odd_passes(timed(runs))) {
    if (run->timed_out()) {
      timeouts.push_back(log_seconds(*run));
    } else {
      passes.push_back(log_seconds(*run));
    }
  }
  // A rare pass among timeouts says nothing of how far over the limit the others would have run.
  if (passes.empty() || timeouts.size() > forecasts::most_timeouts_per_pass * passes.size())
    return std::nullopt;
  if (timeouts.empty()) return Totals{std::exp(stats::robust_mean(passes)), passes.size()};
  const double level = stats::censored_mean(passes, timeouts, forecasts::usual_night_noise / 2);
  const double most = forecasts::most_unseen_need * std::exp(std::ranges::max(timeouts));
  return Totals{std::min(std::exp(level), most), passes.size(), timeouts.size()};
}

class ModelFitter {
 public:
  explicit ModelFitter(const FitInput& input)
      : input_(input), own_(without_odd_passes(input.runs)) {
    auto cases = own_.of_cases;
    for (const auto* reference : input.references) {
      if (!own_.cases.empty() && std::ranges::none_of(own_.cases, [&](const auto& c) {
            return reference->profile.find(c.name);
          }))
        continue;
      references_.push_back(reference);
      if (reference->before_step ||
          reference->profile.of_nights.variance(0, 1) > square(forecasts::erratic_noise))
        continue;
      cases += reference->profile.of_cases;
    }
    case_variance_ =
        cases.variance(square(forecasts::usual_case_noise), forecasts::prior_case_nights);
  }

  std::optional<Fit> fit() {
    const CrossBuildEstimator estimator(own_, input_.build, input_.facets, *input_.catalog,
                                        references_, input_.limit, case_variance_);
    if (const auto overhead = estimator.overhead()) model_.outside = above_bound(overhead, 0);
    bound_outside_time();
    for (const auto& name : case_names()) add_case(name, estimator);
    model_.scale_factor = std::exp(stats::z90 * estimator.scale_deviation());
    model_.unnamed_cases += std::max(own_.announced.value_or(0) - running_names_, 0);
    model_.may_have_more_rounds = own_.may_have_more_rounds;
    model_.number_families();
    pin_lookalikes();
    follow_cut_twins();

    const bool all_logged = std::ranges::all_of(input_.runs, [](const StoredRun* run) {
      return !run->timed() || has_whole_log(*run) || seconds_in_cut_case(*run);
    });
    const auto totals = totals_of(input_.runs);
    if (totals && (!own_.whole || (!all_logged && totals->passes >= totals->timeouts))) {
      anchor(*totals);
    } else if (std::ranges::any_of(own_.cases,
                                   [](const auto& c) { return c.seconds || c.bound > 0; })) {
      allow_for_unnamed();
    } else {
      return std::nullopt;
    }
    if (!has_room_for_timeouts()) return std::nullopt;
    const auto* paces = model_.anchored ? nullptr : &own_;
    return fit_to_record(std::move(model_), input_.record, paces, case_variance_);
  }

 private:
  /// The cases seen here; then, from references, those yet to come and those that the filter hides.
  Names case_names() {
    Names names;
    std::set<std::string_view> listed;
    for (const auto& known : own_.cases) {
      names.push_back(known.name);
      listed.insert(known.name);
      running_names_ += static_cast<int>(input_.filter->runs(known.name));
    }
    bool open = !own_.whole;
    for (const auto* reference : references_) {
      const auto& theirs = reference->profile.cases;
      // What runs before a case that was seen here, and was not seen itself, is not built here.
      const bool is_in_order = input_.framework == nullptr || !input_.framework->may_shuffle();
      auto reached = is_in_order ? theirs.size() : 0;
      while (reached > 0 && (own_.gaps || own_.find(theirs[reached - 1].name) == nullptr))
        --reached;
      for (std::size_t i = 0; i < theirs.size(); ++i) {
        const auto& name = theirs[i].name;
        if (input_.retired_cases != nullptr && input_.retired_cases->contains(name)) continue;
        const bool to_come = open && i >= reached && input_.filter->runs(name) &&
                             running_names_ < own_.announced.value_or(running_names_ + 1);
        if (!(to_come || input_.filter->can_put_back(name)) || !listed.insert(name).second)
          continue;
        names.push_back(name);
        running_names_ += static_cast<int>(to_come);
      }
      if (!own_.announced && reference->profile.whole) open = false;
    }
    return names;
  }

  /// A timeout shows that the time before the first case is at most what its finished cases leave.
  void bound_outside_time() {
    if (own_.overhead) return;
    stats::Values left;
    for (const auto* run : input_.runs) {
      if (const auto seconds = seconds_in_cut_case(*run)) left.push_back(*seconds);
    }
    if (left.empty()) return;
    const double most = stats::median(left);
    auto& outside = model_.outside;
    outside = {std::min(outside.seconds, most), std::min(outside.low, most),
               std::min(outside.high, most)};
  }

  bool can_be_filtered(const std::string& name) const {
    return input_.catalog->is_real_name(name) &&
           (input_.framework == nullptr || input_.framework->pattern_for(name));
  }

  void add_case(const std::string& name, const CrossBuildEstimator& estimator) {
    CaseEstimate estimate{.name = name,
                          .parts = input_.catalog->parts(input_.build, name),
                          .hidden = !input_.filter->runs(name),
                          .can_be_filtered = can_be_filtered(name)};
    const auto* known = own_.find(name);
    double bound = 0;
    if (known != nullptr) {
      // The longest of many noisy bounds overstates the typical one.
      bound = std::max(known->bound - model_.outside.seconds, 0.0) /
              std::exp(std::sqrt(case_variance_));
    }
    if (known != nullptr && known->seconds) {
      const bool is_settled = known->finishes >= forecasts::settled_finishes;
      estimate.time = exactly(is_settled ? *known->seconds : std::max(*known->seconds, bound));
    } else if (const double least = estimator.least_seconds(name);
               least > bound && exceeds(least, estimator.estimate(name))) {
      estimate.time = above_bound(std::nullopt, least);
      estimate.basis = TimeBasis::bound_only;
    } else if (const auto guess = estimator.estimate(name); guess || bound > 0) {
      estimate.time = above_bound(guess, bound);
      estimate.basis = guess ? guess->basis : TimeBasis::bound_only;
      if (guess && bound > std::exp(guess->log_seconds))
        outran_by_[name] = estimate.time.seconds / std::exp(guess->log_seconds);
    } else {
      model_.unnamed_cases += static_cast<int>(!estimate.hidden);
      return;
    }
    model_.cases.push_back(std::move(estimate));
  }

  /// Some filters ignore the case of letters, or need a wildcard for a space. A case whose pattern
  /// fits another can neither go nor move.
  void pin_lookalikes() {
    if (input_.framework == nullptr || !input_.framework->has_inexact_patterns()) return;
    std::map<std::size_t, std::vector<CaseEstimate*>> by_length;
    for (auto& estimate : model_.cases)
      by_length[without_namesake_number(estimate.name).size()].push_back(&estimate);
    for (const auto& [length, cases] : by_length) {
      for (auto* estimate : cases) {
        const auto filter = input_.framework->read_filter("");
        filter->exclude(estimate->name);
        estimate->can_be_filtered &= std::ranges::all_of(cases, [&](const CaseEstimate* other) {
          return other == estimate || filter->runs(other->name);
        });
      }
    }
  }

  /// If a cut case outran its estimate, so will its unseen twins.
  void follow_cut_twins() {
    for (const auto& cut : model_.cases) {
      const auto outran = outran_by_.find(cut.name);
      if (outran == outran_by_.end() || cut.basis == TimeBasis::twin) continue;
      for (auto& twin : model_.cases) {
        if (twin.family == cut.family && own_.find(twin.name) == nullptr)
          twin.time = scaled(twin.time, outran->second);
      }
    }
  }

  /// Makes the parts add up to what the passing runs took.
  void anchor(const Totals& totals) {
    model_.anchored = true;
    double measured = model_.outside.seconds;
    double borrowed = 0;
    for (const auto& estimate : model_.cases) {
      if (estimate.hidden) continue;
      if (estimate.basis == TimeBasis::measured) {
        measured += estimate.time.seconds;
      } else {
        borrowed += estimate.time.seconds;
      }
    }
    model_.outside = exactly(model_.outside.seconds);
    const double rest = totals.seconds - measured;
    if (rest > borrowed && (model_.unnamed_cases > 0 || (borrowed == 0 && !own_.whole))) {
      model_.unnamed = exactly(rest - borrowed);
    } else if (rest > 0 && borrowed > 0) {
      for (auto& estimate : model_.cases) {
        if (estimate.basis != TimeBasis::measured)
          estimate.time = scaled(estimate.time, rest / borrowed);
      }
    } else {
      model_.rescale(totals.seconds / std::max(measured + borrowed, tiny));
    }
  }

  /// Cases that no log anywhere names are not free. The advice then counts as unverified.
  void allow_for_unnamed() {
    const double seen = model_.total(model_.as_it_runs());
    const double mean = seen / std::max(static_cast<double>(model_.cases.size()), 1.0);
    double guess = std::min(forecasts::unnamed_case_fraction * mean * model_.unnamed_cases,
                            forecasts::most_unnamed_share * input_.limit);
    // Truncated timeouts hide where the time went, but not that it was spent.
    if (own_.gaps && std::ranges::all_of(input_.runs, &StoredRun::timed_out))
      guess = std::max(guess, input_.limit - seen);
    model_.unnamed = {guess, forecasts::unnamed_low * guess, forecasts::unnamed_high * guess};
  }

  /// A model without room for the timeouts that it was made from has missed their cause.
  bool has_room_for_timeouts() const {
    const auto runs = timed(input_.runs);
    const auto timeouts = filter_runs(runs, [](const StoredRun& run) { return run.timed_out(); });
    if (timeouts.size() * 2 <= runs.size()) return true;
    return model_.forecast(model_.as_it_runs()).high >=
           forecasts::accounted_fraction * median_seconds(timeouts);
  }

  const FitInput& input_;
  Profile own_;
  std::vector<const ReferenceTimes*> references_;
  double case_variance_ = 0;
  int running_names_ = 0;
  /// For each cut case that outran its estimate, by what factor.
  std::map<std::string, double> outran_by_;
  ForecastModel model_;
};

}  // namespace

std::optional<Fit> fit_model(const FitInput& input) {
  return ModelFitter(input).fit();
}

std::optional<Fit> fit_totals(RunSpan runs, const RunRecord& record) {
  const auto totals = totals_of(runs);
  if (!totals) return std::nullopt;
  return fit_to_record({.unnamed = exactly(totals->seconds), .anchored = true}, record, nullptr, 0);
}

std::optional<Forecast> forecast_from_totals(RunSpan runs) {
  const auto fit = fit_totals(runs, {timed(runs)});
  if (!fit) return std::nullopt;
  return fit->model.forecast({});
}

}  // namespace overrun
