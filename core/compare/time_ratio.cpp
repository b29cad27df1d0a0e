#include "compare/time_ratio.hpp"
#include <algorithm>
#include <cmath>
#include <set>

namespace overrun {
namespace {

namespace tuned = parameters::compare;

struct NightlyLogs {
  std::vector<Day> days;
  stats::Values logs;
  bool timed_out = false;
};

NightlyLogs nightly_logs(const RunList& runs) {
  NightlyLogs result;
  std::map<Day, stats::Values> nights;
  for (const auto* run : runs) {
    if (!run->timed() || run->submission->extent == Extent::by_outcome) continue;
    nights[run->day()].push_back(std::log(std::max(*run->seconds, tuned::least_seconds)));
    result.timed_out |= run->timed_out();
  }
  for (const auto& [day, logs] : nights) {
    result.days.push_back(day);
    result.logs.push_back(stats::mean(logs));
  }
  return result;
}

double variance_of_mean(const stats::Values& values) {
  const auto count = static_cast<double>(values.size());
  if (count < 2) return 0;
  return stats::squares(values) / count / (count - 1);
}

void add_errors(LogRatio& ratio, const NightlyLogs& side, double weight) {
  const auto count = static_cast<double>(side.logs.size());
  if (count < 2) return;
  const double centre = stats::mean(side.logs);
  for (std::size_t i = 0; i < side.logs.size(); ++i)
    ratio.night_errors[side.days[i]] +=
        weight * (side.logs[i] - centre) / std::sqrt(count * (count - 1));
}

}  // namespace

double LogRatio::error() const {
  double sum = 0;
  for (const auto& [day, part] : night_errors) sum += stats::square(part);
  return std::max(std::sqrt(sum), tuned::least_night_noise / std::sqrt(nights));
}

double LogRatio::margin() const {
  return stats::student_quantile(tuned::interval_quantile, nights - 1) * error();
}

double LogRatio::p_value() const {
  // A timeout is a lower bound, so the side that looks quicker may not be.
  const bool quicker_side_timed_out = value > 0 ? a_timed_out : b_timed_out;
  if (!is_measured() || quicker_side_timed_out) return 1;
  return 2 * stats::student_cdf(-std::abs(value) / error(), nights - 1);
}

LogRatio LogRatio::relative_to(const LogRatio& overall) const {
  auto relative = *this;
  relative.value -= overall.value;
  for (auto& [day, part] : relative.night_errors) {
    if (const auto shared = overall.night_errors.find(day); shared != overall.night_errors.end())
      part -= shared->second;
  }
  return relative;
}

std::optional<LogRatio> log_ratio(const std::vector<AlikeRuns>& pairs) {
  std::vector<std::pair<NightlyLogs, NightlyLogs>> sides;
  std::size_t most_nights = 0;
  const auto nights_of = [](const auto& pair) {
    return std::min(pair.first.days.size(), pair.second.days.size());
  };
  for (const auto& runs : pairs) {
    sides.emplace_back(nightly_logs(runs.a), nightly_logs(runs.b));
    most_nights = std::max(most_nights, nights_of(sides.back()));
  }
  if (most_nights == 0) return std::nullopt;
  // A pair with too few nights would add its error without showing it.
  std::erase_if(sides, [&](const auto& pair) {
    return nights_of(pair) < std::min<std::size_t>(most_nights, tuned::least_nights);
  });
  LogRatio ratio{.nights = static_cast<int>(most_nights)};
  const double weight = 1 / static_cast<double>(sides.size());
  double log_a = 0;
  for (const auto& [a, b] : sides) {
    log_a += weight * stats::mean(a.logs);
    ratio.value += weight * (stats::mean(b.logs) - stats::mean(a.logs));
    add_errors(ratio, a, -weight);
    add_errors(ratio, b, weight);
    ratio.a_timed_out |= a.timed_out;
    ratio.b_timed_out |= b.timed_out;
  }
  for (const auto& [a, b] : sides) {
    const double distance = std::abs(stats::mean(b.logs) - stats::mean(a.logs) - ratio.value);
    const double error = std::sqrt(variance_of_mean(a.logs) + variance_of_mean(b.logs));
    ratio.pairs_disagree |=
        distance > std::max(std::log(tuned::least_ratio), tuned::disagreement_errors * error);
  }
  ratio.seconds_a = std::exp(log_a);
  ratio.seconds_b = std::exp(log_a + ratio.value);
  return ratio;
}

std::optional<LogRatio> overall_ratio(const std::vector<const LogRatio*>& ratios) {
  if (ratios.empty()) return std::nullopt;
  stats::Values values;
  stats::Values nights;
  std::map<Day, stats::Values> errors;
  for (const auto* ratio : ratios) {
    values.push_back(ratio->value);
    nights.push_back(ratio->nights);
    for (const auto& [day, part] : ratio->night_errors) errors[day].push_back(part);
  }
  LogRatio overall{.value = stats::median(values),
                   .nights = static_cast<int>(stats::median(nights))};
  for (const auto& [day, parts] : errors) overall.night_errors[day] = stats::median(parts);
  return overall;
}

double discovery_threshold(stats::Values p_values) {
  std::ranges::sort(p_values);
  for (auto rank = p_values.size(); rank > 0; --rank) {
    if (p_values[rank - 1] <= tuned::false_discovery_share * static_cast<double>(rank) /
                                  static_cast<double>(p_values.size()))
      return p_values[rank - 1];
  }
  return -1;
}

}  // namespace overrun
