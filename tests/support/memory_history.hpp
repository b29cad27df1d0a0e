#pragma once

#include "compare/comparison.hpp"

namespace overrun::test {

/// Builds a history in memory, run by run. Night 0 is 2020-03-01.
class MemoryHistory {
 public:
  /// A letter for each night: p passed, f failed, t timed out, s skipped, - no run.
  void add_nights(const std::string& test, const std::string& build, std::string_view letters,
                  double seconds = 10, const std::string& site = "node");
  void add(const std::string& test, const std::string& build, int night, Status status,
           double seconds, const std::string& site = "node");
  StoredSubmission& submission(const std::string& build, int night,
                               const std::string& site = "node");

  /// One test's runs in all builds, oldest first.
  RunList runs(const std::string& test) const;
  Pairing pair(const std::string& a, const std::string& b) const;
  Comparison compare(const std::string& a, const std::string& b) const {
    return compare_tests(tests_, pair(a, b));
  }

 private:
  std::map<std::tuple<int, std::string, std::string>, std::shared_ptr<StoredSubmission>>
      submissions_;
  std::map<std::string, std::size_t> places_;
  std::vector<TestHistory> tests_;
};

/// Seeded comparisons of two builds over 14 nights, with 8% noise a run and 5% a submission.
struct ComparisonScore {
  /// The first `slowed` tests take 30% longer in B.
  void add(unsigned seed, int tests, int slowed);

  double unchanged = 0;
  double flagged = 0;  // of the unchanged
  double changed = 0;
  double found = 0;
  double standing_out = 0;  // of the changed
  double intervals_holding = 0;
  double overall_holding = 0;
};

}  // namespace overrun::test
