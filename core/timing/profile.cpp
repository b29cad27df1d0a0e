#include "timing/profile.hpp"

#include "frameworks/frameworks.hpp"
#include "timing/parameters.hpp"

#include <algorithm>
#include <cmath>

namespace overrun {
namespace {

/// One run whose output names cases.
struct Night {
  const StoredRun* run = nullptr;
  std::vector<std::pair<std::size_t, double>> finished;  // a case's position and its seconds
  std::optional<std::size_t> cut;
  std::optional<double> pace;

  double factor() const { return std::exp(pace.value_or(0)); }
};

void fit_cases(const std::vector<Night>& nights, std::vector<Profile::Case>& cases) {
  std::vector<stats::Values> levels(cases.size());
  for (const auto& night : nights) {
    for (const auto& [position, seconds] : night.finished)
      levels[position].push_back(std::log(seconds / night.factor()));
  }
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (!levels[i].empty()) cases[i].seconds = std::exp(stats::robust_mean(levels[i]));
  }
}

void fit_paces(std::vector<Night>& nights, const std::vector<Profile::Case>& cases) {
  stats::Values paces;
  for (auto& night : nights) {
    double measured = 0;
    double typical = 0;
    for (const auto& [position, seconds] : night.finished) {
      measured += seconds;
      typical += *cases[position].seconds;
    }
    // A few quick cases say little about the night.
    if (measured <= parameters::profiles::least_pace_fraction * night.run->seconds.value_or(0))
      continue;
    night.pace = std::log(measured / typical);
    paces.push_back(*night.pace);
  }
  const double centre = stats::robust_mean(paces);
  for (auto& night : nights) {
    if (night.pace) *night.pace -= centre;
  }
}

/// The scatter of single cases around their night's pace, weighted by their time.
Scatter case_scatter(const std::vector<Night>& nights, const std::vector<Profile::Case>& cases) {
  Scatter scatter;
  for (const auto& night : nights) {
    double total = 0;
    for (const auto& [position, seconds] : night.finished) total += *cases[position].seconds;
    for (const auto& [position, seconds] : night.finished) {
      const auto& known = cases[position];
      const double share = *known.seconds / total;
      scatter.squares += share * stats::square(std::log(seconds / night.factor() / *known.seconds));
      // The case's level and the night's pace were both fitted to this very value.
      scatter.degrees += share * (1 - share) * (1 - 1.0 / known.finishes);
    }
  }
  return scatter;
}

}  // namespace

Scatter& Scatter::operator+=(const Scatter& other) {
  squares += other.squares;
  degrees += other.degrees;
  return *this;
}

Profile::Profile(RunSpan runs) {
  std::vector<Night> nights;
  // Newest first, so that the present order of the cases comes first.
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    const auto* log = (*run)->log();
    if (log == nullptr || log->framework == Framework::none) continue;

    if (!announced) announced = log->announced;
    gaps |= log->truncated;
    Night night{*run};
    std::unordered_map<std::size_t, double> seconds;  // a case repeats under --gtest_repeat
    for (const auto& result : log->cases) {
      // What a newer complete run lacks has been removed from the test.
      if (whole && !positions_.contains(result.name)) continue;
      const auto [position, is_new] = positions_.try_emplace(result.name, cases.size());
      if (is_new) cases.push_back({result.name});
      if (result.seconds)
        seconds[position->second] +=
            std::max(*result.seconds, parameters::profiles::shortest_case_seconds);
      if (&result == log->interrupted()) night.cut = position->second;
    }
    whole |= has_whole_log(**run);
    night.finished.assign(seconds.begin(), seconds.end());
    std::ranges::sort(night.finished);
    for (const auto& [position, time] : night.finished) {
      cases[position].finishes += 1;
      cases[position].longest = std::max(cases[position].longest, time);
    }
    nights.push_back(std::move(night));
  }
  std::ranges::reverse(nights);

  for (int round = 0; round < parameters::profiles::fitting_rounds; ++round) {
    fit_cases(nights, cases);
    fit_paces(nights, cases);
  }
  fit_cases(nights, cases);

  stats::Values outside;
  for (const auto& night : nights) {
    if (night.pace) {
      paces.push_back(*night.pace);
      paced_runs_.push_back(night.run);
    }
    if (has_whole_log(*night.run) && night.run->seconds) {
      outside.push_back(std::max(*night.run->seconds - night.run->log()->finished_seconds(), 0.0) /
                        night.factor());
    }
    if (const auto seconds = seconds_in_cut_case(*night.run); seconds && night.cut) {
      cases[*night.cut].bound = std::max(cases[*night.cut].bound, *seconds / night.factor());
    }
  }
  if (!outside.empty()) overhead = stats::median(outside);
  if (!paces.empty()) of_nights = {stats::squares(paces), static_cast<double>(paces.size() - 1)};
  of_cases = case_scatter(nights, cases);
}

const Profile::Case* Profile::find(const std::string& name) const {
  const auto position = positions_.find(name);
  return position == positions_.end() ? nullptr : &cases[position->second];
}

std::optional<double> Profile::pace_of(const StoredRun& run) const {
  const auto found = std::ranges::lower_bound(paced_runs_, &run);  // they lie in one array
  if (found == paced_runs_.end() || *found != &run) return std::nullopt;
  return paces[static_cast<std::size_t>(found - paced_runs_.begin())];
}

bool has_whole_log(const StoredRun& run) {
  const auto* log = run.log();
  if (log == nullptr || run.timed_out() || log->truncated || log->cases.empty()) return false;
  if (log->interrupted() != nullptr) return false;
  if (log->announced) return std::ssize(log->cases) >= *log->announced;
  const auto* framework = framework_with(log->framework);
  return framework == nullptr || !framework->announces_cases();
}

std::optional<double> seconds_in_cut_case(const StoredRun& run) {
  const auto* log = run.log();
  if (!run.timed_out() || !run.seconds || log == nullptr || !log->accounts_for_the_rest())
    return std::nullopt;
  return std::max(*run.seconds - log->finished_seconds(), 0.0);
}

}  // namespace overrun
