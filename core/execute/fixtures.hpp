#pragma once

#include "execute/local_run.hpp"
#include "formats/ctest_listing.hpp"

#include <set>

namespace overrun {

/// Runs the tests that set CTest's fixtures up and clean them up. It keeps a reference to `tests`.
class Fixtures {
 public:
  Fixtures(const std::vector<ListedTest>& tests, LocalRunner runner);
  /// Cleans up, also after a cancel or a failed set-up, and then ends what the set-ups left
  /// running.
  ~Fixtures();
  Fixtures(const Fixtures&) = delete;
  Fixtures& operator=(const Fixtures&) = delete;

  /// Sets up what the test requires, each fixture once. Throws if a set-up fails.
  void prepare_for(const ListedTest& test);

 private:
  void run_setup(const ListedTest& setup);

  const std::vector<ListedTest>& tests_;
  LocalRunner runner_;
  Names prepared_;  // each before those that its set-up requires, and so in the order to clean up
  std::set<std::string> tests_run_;
  Descendants servers_;
};

}  // namespace overrun
