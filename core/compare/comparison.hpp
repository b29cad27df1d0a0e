#pragma once

#include "compare/evidence.hpp"
#include "compare/pairing.hpp"
#include "compare/time_ratio.hpp"

namespace overrun {

enum class Verdict {
  missing_in_a,
  missing_in_b,
  fails_in_both,
  fails_in_a,
  fails_in_b,
  confounded,
  slower,
  faster,
  same,
  inconclusive
};
std::string_view name_of(Verdict verdict);

/// B's time over A's, with its 95% interval. A timeout leaves a bound unknown.
struct Ratio {
  std::optional<double> value;
  std::optional<double> low;
  std::optional<double> high;
};

/// How a test fared on one side: in the paired builds, or in all where no pair has results.
struct SideOutcome {
  int runs = 0;
  int failures = 0;               // with the timeouts
  bool fails = false;             // in some build, and not just once long ago
  std::optional<double> seconds;  // the median pass
  const StoredRun* last_bad = nullptr;
};

struct ComparedTest {
  const TestHistory* history = nullptr;
  Verdict verdict = Verdict::inconclusive;
  Ratio ratio;
  std::optional<LogRatio> times;
  bool like_for_like = false;
  bool outcomes_differ = false;  // one side failed on more nights
  bool stands_out = false;       // from the overall ratio
  std::vector<comparison_evidence::Any> evidence;
  SideOutcome a;
  SideOutcome b;
};

struct Comparison {
  std::vector<ComparedTest> tests;  // what needs a look first
  Ratio overall;
};

/// The result points into `tests`.
Comparison compare_tests(const std::vector<TestHistory>& tests, const Pairing& pairing);
/// The same for the `case_histories` of one test.
Comparison compare_case_histories(const std::vector<TestHistory>& cases, const Pairing& pairing);
/// A history for each case of a test whose details are loaded. A cut case is a timeout.
std::vector<TestHistory> case_histories(const TestHistory& test);

}  // namespace overrun
