#pragma once

#include "model/history.hpp"
#include "model/policy.hpp"

#include <map>

namespace overrun {

enum class LimitSource {
  flag,
  policy,
  log,
  test_timeouts,
  build_timeouts,
  project_timeouts,
  ctest_default,
  unknown
};
std::string_view name_of(LimitSource source);

struct Limit {
  std::optional<double> seconds;  // empty if a longer pass disproved every guess
  LimitSource source = LimitSource::unknown;
};

/// The limit that a timeout after `seconds` points to: 600 for both 599.43 and 601.5.
double limit_behind_timeout(double seconds);

/// Finds time limits, which CDash does not record.
class LimitFinder {
 public:
  /// Keeps a reference to `policy`.
  LimitFinder(const History& history, const Policy& policy, std::optional<double> flag);

  /// One for each of the test's series.
  std::vector<Limit> find(const TestHistory& test) const;
  /// No test gets a lower limit, except from its own timeouts, its log or the policy.
  double lowest_general_limit() const;

 private:
  const Policy& policy_;
  std::optional<double> flag_;
  std::map<std::string, std::optional<double>> by_build_;
  std::optional<double> by_project_;
};

}  // namespace overrun
