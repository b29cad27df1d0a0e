#pragma once

#include "model/policy.hpp"
#include "timing/limit_history.hpp"
#include "timing/side_runs.hpp"

namespace overrun {

/// Finds time limits, which CDash does not record. It keeps references to its arguments.
class LimitFinder {
 public:
  LimitFinder(const History& history, const SideSubmissions& sides, const Policy& policy,
              std::optional<double> flag);

  /// One for each of the test's series. Where its own runs show no limit, it has the best guess.
  std::vector<LimitHistory> find(const TestHistory& test) const;
  /// No test gets a lower limit, except from its own timeouts, its log or the policy.
  double lowest_general_limit() const;

 private:
  /// What the tests of a build, or of the project, show together.
  struct General {
    std::map<double, int> votes;        // tests that time out at a limit
    std::map<double, int> older_votes;  // and that last did before the window
    std::vector<double> longest_passes;
    std::set<double> shared_limits;
    Limit limit;

    int count_outlasting(double seconds) const;
    void elect(LimitSource source);
  };

  struct ProvenLimit {
    std::string_view build;
    Limit limit;
  };
  using ProvenLimits = std::vector<ProvenLimit>;  // of one test, the last seen first

  LimitClues clues_for(const TestHistory& test, const Series& series) const;
  void find_shared_limits();
  void count_votes();
  void count_older_votes();
  Limit best_guess(const std::string& build, double longest_pass, const ProvenLimits& proven) const;

  const History& history_;
  const SideSubmissions& sides_;
  const Policy& policy_;
  std::optional<double> flag_;
  std::map<std::string, General> builds_;
  General project_;
  std::multimap<std::string_view, const SavedChange*> raises_by_test_;
};

}  // namespace overrun
