#pragma once

#include "model/submission.hpp"
#include "support/server.hpp"

namespace overrun::test {

/// Acts as one version of CDash below `/cdash`, for any submissions. A build's id is its position
/// plus one, and a test's id is that times 100,000 plus its own position.
struct FakeCdash {
  std::string version = "4.11.0";
  std::string project = "Demo";
  std::vector<Submission> builds;
  std::string token;                   // makes the project private
  std::size_t most_rows = 10'000'000;  // a larger reply ends in HTTP 500
  std::size_t commits_per_page = 2;
  Seconds day_start = std::chrono::hours(4);  // after midnight UTC

  /// Reads this object at each request, so a test can change it between syncs.
  Handler handler();
  /// Moves all builds by whole days, so that the last is on this one.
  void end_on(Day last);
  static std::string dashboard(const Server& server) {
    return server.url() + "/cdash/index.php?project=Demo";
  }
};

}  // namespace overrun::test
