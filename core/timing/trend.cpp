#include "timing/trend.hpp"

#include "timing/parameters.hpp"
#include "timing/profile.hpp"
#include "timing/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace overrun {
namespace {

using stats::Values;

namespace trends = parameters::trends;

Values part(const Values& values, std::size_t begin, std::size_t end) {
  return {values.begin() + static_cast<std::ptrdiff_t>(begin),
          values.begin() + static_cast<std::ptrdiff_t>(end)};
}

/// The night-to-night standard deviation. Differences of neighbours are blind to a step.
double noise_of(const Values& levels) {
  Values differences;
  for (std::size_t i = 1; i < levels.size(); ++i)
    differences.push_back(std::abs(levels[i] - levels[i - 1]));
  constexpr double median_difference = 0.954;  // of two draws from a standard normal
  return stats::median(differences) / median_difference;
}

Step step_at(RunSpan runs, const Values& levels, std::size_t index) {
  const double change =
      stats::median(part(levels, index, levels.size())) - stats::median(part(levels, 0, index));
  return {runs[index], std::exp(change),
          median_machine(runs.subspan(index)) / median_machine(runs.first(index))};
}

/// Whether the levels either side of `index` differ beyond noise and hardly overlap.
bool is_step(const Values& levels, std::size_t index) {
  const auto before = part(levels, 0, index);
  const auto after = part(levels, index, levels.size());
  const double change = stats::median(after) - stats::median(before);
  const double error = noise_of(levels) * std::sqrt(1 / static_cast<double>(before.size()) +
                                                    1 / static_cast<double>(after.size()));
  if (std::abs(change) < std::max(std::log(trends::least_step), trends::step_errors * error))
    return false;
  const double middle = stats::median(before) + change / 2;
  const auto is_new = [&](double level) { return (level - middle) * change > 0; };
  // Bad nights before do not hide a step if they could never have made so long an unbroken series.
  const auto early = std::ranges::count_if(before, is_new);
  const double rate = static_cast<double>(early + 1) / static_cast<double>(before.size() + 2);
  const auto unbroken = std::ranges::find_if_not(after, is_new) - after.begin();
  const auto late = std::ssize(after) - std::ranges::count_if(after, is_new);
  const bool clean_before = early <= std::ssize(before) / trends::stray_before_one_in ||
                            std::pow(rate, unbroken) < trends::unbroken_chance;
  const bool clean_after = late <= std::ssize(after) / trends::stray_after_one_in;
  return unbroken > 0 && clean_before && clean_after;
}

std::optional<std::size_t> best_step(RunSpan runs, const Values& levels, int baseline_nights) {
  const auto distance = [](const Values& values) {
    const double centre = stats::median(values);
    double sum = 0;
    for (const double value : values) sum += std::abs(value - centre);
    return sum;
  };
  std::optional<std::size_t> best;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t index = 2;
       index < runs.size() && count_nights(runs.subspan(index)) >= baseline_nights; ++index) {
    const double cost =
        distance(part(levels, 0, index)) + distance(part(levels, index, levels.size()));
    if (cost < least && is_step(levels, index)) {
      least = cost;
      best = index;
    }
  }
  return best;
}

std::optional<Drift> find_drift(RunSpan runs) {
  Values days;
  Values seconds;
  for (const auto* run : runs) {
    if (run->timed_out()) continue;
    days.push_back(static_cast<double>((run->day() - runs.back()->day()).count()));
    seconds.push_back(*run->seconds);
  }
  if (seconds.size() < trends::least_drift_runs) return std::nullopt;
  const auto line = stats::fit_line(days, seconds);
  const double rise = line.slope * (days.back() - days.front());
  if (rise < trends::least_drift_rise * stats::mean(seconds) ||
      line.slope < trends::slope_errors * line.slope_error)
    return std::nullopt;
  for (std::size_t index = 1; index < seconds.size(); ++index) {
    const double as_step = stats::squares(part(seconds, 0, index)) +
                           stats::squares(part(seconds, index, seconds.size()));
    if (as_step < line.residual_squares) return std::nullopt;
  }
  return Drift{line.slope, runs.back()->day(), line.intercept};
}

std::optional<Step> find_jump(RunSpan runs, const Values& levels, int baseline_nights) {
  std::optional<Step> longest;
  for (auto index = runs.size();
       index-- > 2 && count_nights(runs.subspan(index)) < baseline_nights;) {
    const auto before = part(levels, 0, index);
    const double usual = stats::median(before);
    const double reach =
        std::max(std::log(trends::least_jump), trends::jump_deviations * noise_of(before));
    const auto [least, most] = std::ranges::minmax(part(levels, index, levels.size()));
    if (least > usual + reach || most < usual - reach) longest = step_at(runs, levels, index);
  }
  return longest;
}

/// The index of the first run that is known to have had the present filter, after another.
std::optional<std::size_t> filter_change(RunSpan runs) {
  std::optional<std::size_t> first;
  for (auto index = runs.size(); index-- > 0;) {
    const auto filter = filter_of(*runs[index]);
    if (!filter) continue;
    if (first && filter != filter_of(*runs[*first])) return first;
    first = index;
  }
  return std::nullopt;
}

/// The index of the first run with the present number of parts, after another.
std::optional<std::size_t> parts_change(RunSpan runs) {
  for (auto index = runs.size(); index-- > 1;) {
    if (runs[index]->parts != runs[index - 1]->parts) return index;
  }
  return std::nullopt;
}

/// Total times; but where all runs timed out, only their finished cases can show a change.
Values levels_of(RunSpan runs) {
  if (std::ranges::all_of(runs, [](const StoredRun* run) { return run->timed_out(); })) {
    const auto paces = Profile(runs).paces;
    if (paces.size() == runs.size()) return paces;
  }
  Values levels;
  for (const auto* run : runs) levels.push_back(log_seconds(*run));
  return levels;
}

}  // namespace

bool Step::is_the_machine() const {
  return machine_ratio >= trends::least_machine_step && machine_ratio >= std::sqrt(ratio);
}

double Drift::seconds_on(Day day) const {
  return seconds_on_last_day + seconds_per_night * static_cast<double>((day - last_day).count());
}

std::optional<Day> Drift::reaches(double limit) const {
  const double nights = std::ceil((limit - seconds_on_last_day) / seconds_per_night);
  if (nights > trends::farthest_drift_nights) return std::nullopt;
  return last_day + Days(static_cast<int>(std::max(nights, 0.0)));
}

Trend find_trend(RunSpan runs, int baseline_nights) {
  Trend trend;
  if (const auto index = std::max(filter_change(runs), parts_change(runs))) {
    trend.step = step_at(runs, levels_of(runs), *index);
    trend.step->new_filter = true;
    trend.step->new_parts = index == parts_change(runs);
    runs = runs.subspan(*index);
  }
  while (!runs.empty()) {
    trend.drift = find_drift(runs);
    if (trend.drift) break;
    const auto levels = levels_of(runs);
    const auto index = best_step(runs, levels, baseline_nights);
    if (!index) {
      trend.jump = find_jump(runs, levels, baseline_nights);
      break;
    }
    trend.step = step_at(runs, levels, *index);
    runs = runs.subspan(*index);
  }
  return trend;
}

}  // namespace overrun
