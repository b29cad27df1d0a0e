#include "timing/trend.hpp"

#include "timing/case_changes.hpp"
#include "timing/parameters.hpp"
#include "timing/profile.hpp"
#include "timing/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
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

/// Timed runs and their levels. A step may begin at `first` or later.
struct Stretch {
  RunList runs;
  Values levels;
  std::size_t first = 0;

  std::size_t size() const { return runs.size(); }
  Values before(std::size_t index) const {
    return part(levels, index - std::min(index, trends::runs_before_step), index);
  }
  Values from(std::size_t index) const { return part(levels, index, size()); }

  /// The first index from which the runs span fewer than so many nights.
  std::size_t first_unsettled(int nights) const {
    auto index = size();
    for (; index > 0; --index) {
      if (index == size() || runs[index - 1]->day() != runs[index]->day()) --nights;
      if (nights <= 0) break;
    }
    return index;
  }
};

/// Total times; but where all runs timed out, only their finished cases can show a change.
Stretch stretch_of(RunSpan past, RunSpan runs) {
  if (std::ranges::all_of(runs, &StoredRun::timed_out)) {
    auto paces = Profile(runs).paces;
    if (paces.size() == runs.size()) return {{runs.begin(), runs.end()}, std::move(paces)};
  }
  past = past.last(std::min(past.size(), trends::runs_before_step));
  Stretch stretch{.runs = {past.begin(), past.end()}, .first = past.size()};
  stretch.runs.insert(stretch.runs.end(), runs.begin(), runs.end());
  for (const auto* run : stretch.runs) stretch.levels.push_back(log_seconds(*run));
  return stretch;
}

Step step_at(const Stretch& stretch, std::size_t index) {
  const double change = stats::median(stretch.from(index)) - stats::median(stretch.before(index));
  const auto runs = RunSpan(stretch.runs);
  // The machines' speed is not measured for the past.
  const auto measured_before = runs.subspan(stretch.first, index - stretch.first);
  return {runs[index], std::exp(change),
          median_machine(runs.subspan(index)) / median_machine(measured_before)};
}

/// The standard deviation of one run, from the changes between neighbours on either side. None
/// counts as larger than `step`.
double noise_beside(const Values& before, const Values& after, double step) {
  Values squares;
  for (const auto* levels : {&before, &after}) {
    for (std::size_t i = 1; i < levels->size(); ++i)
      squares.push_back(stats::square(std::min(std::abs((*levels)[i] - (*levels)[i - 1]), step)));
  }
  return std::sqrt(stats::mean(squares) / 2);
}

double distance_from_median(const Values& values) {
  const double centre = stats::median(values);
  double sum = 0;
  for (const double value : values) sum += std::abs(value - centre);
  return sum;
}

/// Whether the levels either side of `index` differ beyond noise and hardly overlap.
bool is_step(const Stretch& stretch, std::size_t index) {
  const auto before = stretch.before(index);
  const auto after = stretch.from(index);
  const auto runs_after = static_cast<double>(after.size());
  const double change = stats::median(after) - stats::median(before);
  const double size = std::abs(change);
  if (size < std::log(trends::least_step)) return false;
  const double error = noise_beside(before, after, size) *
                       std::sqrt(1 / static_cast<double>(before.size()) + 1 / runs_after);
  if (size < trends::step_errors * error) return false;
  const double middle = stats::median(before) + change / 2;
  const auto is_new = [&](double level) { return (level - middle) * change > 0; };
  const auto early = std::ranges::count_if(before, is_new);
  const auto late = std::ssize(after) - std::ranges::count_if(after, is_new);
  const bool is_proven = late == 0 && after.size() >= trends::proven_step_runs;
  const int one_in = is_proven ? trends::stray_before_proven_one_in : trends::stray_before_one_in;
  if (early > std::ssize(before) / one_in || late > std::ssize(after) / trends::stray_after_one_in)
    return false;
  // A few slow runs that differ among themselves are mostly a bad spell, and pass.
  const bool is_level =
      distance_from_median(after) / runs_after < trends::young_step_scatter * size;
  return is_new(after.front()) && is_new(after.back()) &&
         (is_level || after.size() >= trends::grown_step_runs);
}

/// The indexes that part the levels best, among those that leave enough runs on both sides.
std::vector<std::size_t> step_candidates(const Stretch& stretch, int baseline_nights) {
  std::vector<std::size_t> indexes;
  const auto end = stretch.first_unsettled(baseline_nights);
  for (auto index = std::max<std::size_t>(stretch.first, 2); index < end; ++index)
    indexes.push_back(index);
  if (indexes.size() > trends::most_candidates) {
    const auto remaining = stats::squares_after_split(stretch.levels);
    std::ranges::stable_sort(indexes, {}, [&](std::size_t index) { return remaining[index]; });
    indexes.resize(trends::most_candidates);
  }
  return indexes;
}

std::optional<std::size_t> best_step(const Stretch& stretch, int baseline_nights) {
  std::optional<std::size_t> best;
  double least = std::numeric_limits<double>::infinity();
  for (const auto index : step_candidates(stretch, baseline_nights)) {
    if (!is_step(stretch, index)) continue;
    const double cost = distance_from_median(part(stretch.levels, 0, index)) +
                        distance_from_median(stretch.from(index));
    if (cost < least) {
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
  const bool is_rather_a_step =
      std::ranges::min(stats::squares_after_split(seconds)) < line.residual_squares;
  if (is_rather_a_step) return std::nullopt;
  return Drift{line.slope, runs.back()->day(), line.intercept};
}

/// A change in the last runs that is not yet a step: for too few nights, or for too few runs if
/// those are uneven.
std::optional<Step> find_jump(const Stretch& stretch, int baseline_nights) {
  const auto young_runs = std::min(stretch.size(), trends::grown_step_runs - 1);
  const auto first =
      std::max({std::min(stretch.first_unsettled(baseline_nights), stretch.size() - young_runs),
                stretch.first, std::size_t{2}});
  for (auto index = first; index < stretch.size(); ++index) {
    const bool begins_night = stretch.runs[index]->day() != stretch.runs[index - 1]->day();
    if (!begins_night && index + trends::most_candidates < stretch.size()) continue;
    const auto before = stretch.before(index);
    const double usual = stats::median(before);
    const double reach =
        std::max(std::log(trends::least_jump), trends::jump_deviations * noise_of(before));
    const auto [least, most] = std::ranges::minmax(stretch.from(index));
    if (least > usual + reach || most < usual - reach) return step_at(stretch, index);
  }
  return std::nullopt;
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

/// The index of the first run under a raised limit, if one before it timed out.
std::optional<std::size_t> limit_change(RunSpan runs, const StoredRun* raised_at) {
  if (raised_at == nullptr) return std::nullopt;
  const auto first = std::ranges::lower_bound(runs, raised_at);  // they lie in one array
  if (first == runs.end() || std::none_of(runs.begin(), first, std::mem_fn(&StoredRun::timed_out)))
    return std::nullopt;
  return static_cast<std::size_t>(first - runs.begin());
}

struct KnownChange {
  std::size_t index = 0;
  StepKind kind{};
};

std::optional<KnownChange> last_known_change(RunSpan runs, const StoredRun* limit_raised_at) {
  std::optional<KnownChange> last;
  const auto consider = [&](std::optional<std::size_t> index, StepKind kind) {
    if (index && (!last || *index > last->index)) last = {*index, kind};
  };
  consider(parts_change(runs), StepKind::parts);
  consider(filter_change(runs), StepKind::filter);
  consider(limit_change(runs, limit_raised_at), StepKind::limit);
  return last;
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

Trend find_trend(RunSpan runs, int baseline_nights, RunSpan past,
                 const StoredRun* limit_raised_at) {
  Trend trend;
  const auto start_anew = [&](std::size_t index, StepKind kind) {
    trend.step = step_at(stretch_of({}, runs), index);
    trend.step->kind = kind;
    trend.same_test_since = runs[index];
    runs = runs.subspan(index);
    past = {};
  };
  if (const auto change = last_known_change(runs, limit_raised_at))
    start_anew(change->index, change->kind);
  if (const auto change = last_case_change(runs); change && change->is_confirmed) {
    start_anew(change->index, StepKind::cases);
  } else if (change) {
    trend.cases_may_have_changed = runs[change->index];
  }
  while (!runs.empty()) {
    trend.drift = find_drift(runs);
    if (trend.drift) break;
    const auto stretch = stretch_of(past, runs);
    const auto index = best_step(stretch, baseline_nights);
    if (!index) {
      trend.jump = find_jump(stretch, baseline_nights);
      break;
    }
    trend.step = step_at(stretch, *index);
    runs = runs.subspan(*index - stretch.first);
    past = {};
  }
  return trend;
}

}  // namespace overrun
