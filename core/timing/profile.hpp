#pragma once

#include "timing/runs.hpp"
#include "timing/statistics.hpp"

#include <unordered_map>

namespace overrun {

/// How much log times vary: as squares and their degrees of freedom, so that several can be pooled.
struct Scatter {
  double squares = 0;
  double degrees = 0;

  Scatter& operator+=(const Scatter& other);
  /// The variance, pulled towards `prior` as if that had been seen `weight` times.
  double variance(double prior, double weight) const {
    return (squares + prior * weight) / (degrees + weight);
  }
};

/// The case times of some runs of one series, as they would be on a typical night.
///
/// A time is modelled as the case's own level times the night's pace. Taking the pace out matters
/// when runs time out: late cases then finish only on quick nights, and would look too fast.
struct Profile {
  struct Case {
    std::string name;
    std::optional<double> seconds;  // empty if it never finished
    int finishes = 0;
    double longest = 0;  // as measured
    double bound = 0;    // the longest that it ran before a timeout cut it
  };

  explicit Profile(RunSpan runs);
  /// Of cases that were timed by other means than runs.
  static Profile of_cases_alone(std::vector<Case> cases);
  const Case* find(const std::string& name) const;
  /// The same times, under another name for each of `cases`.
  Profile renamed(Names names) const;
  /// The run's entry in `paces`, if it has one.
  std::optional<double> pace_of(const StoredRun& run) const;

  std::vector<Case> cases;  // in running order

  std::optional<int> announced;  // in one round
  /// How often the program runs its cases. Their times are those of all rounds together.
  int rounds = 1;
  bool may_have_more_rounds = false;  // only runs that were cut show that it repeats them
  bool whole = false;                 // some run listed every case
  bool gaps = false;                  // some output was truncated
  std::optional<double> overhead;     // time outside any case
  stats::Values paces;                // logarithms, for the runs that finished enough to tell
  Scatter of_nights;
  Scatter of_cases;

 private:
  struct Night;

  void count_rounds(RunSpan runs);
  Night read_night(const StoredRun& run);
  void fit_cases(const std::vector<Night>& nights, std::vector<stats::Values>& levels);
  void fit_paces(std::vector<Night>& nights) const;
  Scatter case_scatter(const std::vector<Night>& nights) const;

  std::unordered_map<std::string_view, std::size_t> positions_;  // the names are the runs' own
  std::shared_ptr<const Names> new_names_;                       // unless it is renamed
  std::vector<const StoredRun*> paced_runs_;
};

/// Whether the run ended by itself and its output lists all its cases.
bool has_whole_log(const StoredRun& run);
/// How long the cut case of a timeout had run, time outside any case included.
std::optional<double> seconds_in_cut_case(const StoredRun& run);

}  // namespace overrun
