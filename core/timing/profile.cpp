#include "timing/profile.hpp"

#include "frameworks/frameworks.hpp"
#include "timing/parameters.hpp"

#include <algorithm>
#include <cmath>

namespace overrun {
namespace {

const CaseLog* log_with_framework(const StoredRun& run) {
  const auto* log = run.log();
  return log != nullptr && log->framework != Framework::none ? log : nullptr;
}

int rounds_begun(const CaseLog& log) {
  if (log.cases.empty()) return 1;
  return static_cast<int>(std::ranges::count(log.cases, log.cases.front().name, &CaseResult::name));
}

}  // namespace

/// One run whose output names cases.
struct Profile::Night {
  const StoredRun* run = nullptr;
  struct Finish {
    std::size_t position;  // of the case
    double seconds;
    double log_seconds;
  };
  std::vector<Finish> finished;
  std::optional<std::size_t> cut;
  std::optional<double> pace;

  double factor() const { return std::exp(pace.value_or(0)); }
};

/// `levels` is working space, with an entry for each case.
void Profile::fit_cases(const std::vector<Night>& nights, std::vector<stats::Values>& levels) {
  for (auto& of_case : levels) {
    of_case.clear();
    of_case.reserve(nights.size());
  }
  for (const auto& night : nights) {
    for (const auto& finish : night.finished)
      levels[finish.position].push_back(finish.log_seconds - night.pace.value_or(0));
  }
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (!levels[i].empty()) cases[i].seconds = std::exp(stats::robust_mean(levels[i]));
  }
}

void Profile::fit_paces(std::vector<Night>& nights) const {
  stats::Values uncentred;
  for (auto& night : nights) {
    double measured = 0;
    double typical = 0;
    for (const auto& finish : night.finished) {
      measured += finish.seconds;
      typical += *cases[finish.position].seconds;
    }
    // A few quick cases say little about the night.
    if (measured <= parameters::profiles::least_pace_fraction * night.run->seconds.value_or(0))
      continue;
    night.pace = std::log(measured / typical);
    uncentred.push_back(*night.pace);
  }
  const double centre = stats::robust_mean(uncentred);
  for (auto& night : nights) {
    if (night.pace) *night.pace -= centre;
  }
}

/// The scatter of single cases around their night's pace, weighted by their time.
Scatter Profile::case_scatter(const std::vector<Night>& nights) const {
  Scatter scatter;
  for (const auto& night : nights) {
    double total = 0;
    for (const auto& finish : night.finished) total += *cases[finish.position].seconds;
    const double factor = night.factor();
    for (const auto& finish : night.finished) {
      const auto& known = cases[finish.position];
      const double share = *known.seconds / total;
      scatter.squares += share * stats::square(std::log(finish.seconds / factor / *known.seconds));
      // The case's level and the night's pace were both fitted to this very value.
      scatter.degrees += share * (1 - share) * (1 - 1.0 / known.finishes);
    }
  }
  return scatter;
}

Scatter& Scatter::operator+=(const Scatter& other) {
  squares += other.squares;
  degrees += other.degrees;
  return *this;
}

void Profile::count_rounds(RunSpan runs) {
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    const auto* log = log_with_framework(**run);
    if (log == nullptr) continue;
    auto known = framework_with(log->framework)->rounds_in((*run)->details->command);
    if (has_whole_log(**run)) known = rounds_begun(*log);
    rounds = std::max(rounds, known.value_or(rounds_begun(*log)));
    if (known) return;
  }
  may_have_more_rounds = rounds > 1;
}

Profile::Night Profile::read_night(const StoredRun& run) {
  const auto& log = *run.log();
  const auto* interrupted = log.interrupted();
  const bool is_whole = has_whole_log(run);
  struct Sum {
    double seconds = 0;
    int count = 0;
  };
  std::vector<Sum> sums(cases.size() + log.cases.size());
  Night night{&run};
  night.finished.reserve(log.cases.size());
  std::size_t position = 0;
  for (const auto& result : log.cases) {
    if (position >= cases.size() || cases[position].name != result.name) {
      // What a newer complete run lacks has been removed from the test.
      if (whole && !positions_.contains(result.name)) continue;
      position = positions_.try_emplace(result.name, cases.size()).first->second;
      if (position == cases.size()) cases.push_back({result.name});
    }
    if (result.seconds) {
      sums[position].seconds +=
          std::max(*result.seconds, parameters::profiles::shortest_case_seconds);
      sums[position].count += 1;
    }
    if (&result == interrupted) night.cut = position;
    ++position;  // where the next one most likely stands
  }
  for (std::size_t i = 0; i < cases.size(); ++i) {
    auto [seconds, count] = sums[i];
    if (count == 0) continue;
    if (!is_whole && count < rounds) seconds *= static_cast<double>(rounds) / count;
    night.finished.push_back({i, seconds, std::log(seconds)});
    cases[i].finishes += 1;
    cases[i].longest = std::max(cases[i].longest, seconds);
  }
  whole |= is_whole;
  gaps |= log.truncated;
  if (!announced && log.announced) announced = *log.announced / rounds_begun(log);
  return night;
}

Profile::Profile(RunSpan runs) {
  count_rounds(runs);
  std::vector<Night> nights;
  // Newest first, so that the present order of the cases comes first.
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    if (log_with_framework(**run) != nullptr) nights.push_back(read_night(**run));
  }
  std::ranges::reverse(nights);

  std::vector<stats::Values> levels(cases.size());
  for (int round = 0; round < parameters::profiles::fitting_rounds; ++round) {
    fit_cases(nights, levels);
    fit_paces(nights);
  }
  fit_cases(nights, levels);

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
      cases[*night.cut].bound =
          std::max(cases[*night.cut].bound, rounds * *seconds / night.factor());
    }
  }
  if (!outside.empty()) overhead = stats::median(outside);
  if (!paces.empty()) of_nights = {stats::squares(paces), static_cast<double>(paces.size() - 1)};
  of_cases = case_scatter(nights);
}

Profile Profile::of_cases_alone(std::vector<Case> cases) {
  Names names;
  for (const auto& known : cases) names.push_back(known.name);
  Profile profile({});
  profile.cases = std::move(cases);
  return profile.renamed(std::move(names));
}

const Profile::Case* Profile::find(const std::string& name) const {
  const auto position = positions_.find(name);
  return position == positions_.end() ? nullptr : &cases[position->second];
}

Profile Profile::renamed(Names names) const {
  auto copy = *this;
  copy.new_names_ = std::make_shared<const Names>(std::move(names));
  copy.positions_.clear();
  for (std::size_t i = 0; i < cases.size(); ++i) {
    copy.cases[i].name = (*copy.new_names_)[i];
    copy.positions_.try_emplace((*copy.new_names_)[i], i);
  }
  return copy;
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
