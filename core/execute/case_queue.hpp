#pragma once

#include "base/text.hpp"

#include <map>

namespace overrun {

/// What the dashboard knows of a test's cases in one build.
struct DashboardTimes {
  std::map<std::string, double> finished;
  std::map<std::string, double> cut;  // the longest that each ran before a timeout
};

/// The order in which to measure cases, and how long the rest will take.
class CaseQueue {
 public:
  /// First come the cases that the dashboard never finished. Then the slowest, as those tell best
  /// how this machine compares. `startup_seconds` is what each takes besides its own time.
  CaseQueue(Names cases, const DashboardTimes& dashboard, double startup_seconds);

  bool is_empty() const { return done_ == cases_.size(); }
  const std::string& next() const { return cases_[done_]; }
  std::size_t done() const { return done_; }
  std::size_t size() const { return cases_.size(); }

  /// `next` took so long, all in all.
  void advance(double seconds);
  /// Once `next` has taken so long. Empty while nothing tells.
  std::optional<double> seconds_left(double running) const;

 private:
  Names cases_;
  std::vector<std::optional<double>> on_dashboard_;
  double startup_seconds_;
  std::size_t done_ = 0;
  double spent_ = 0;
  /// Of the cases so far that the dashboard has a time for: here, and there.
  double compared_here_ = 0;
  double compared_there_ = 0;
};

}  // namespace overrun
