#include "support/story.hpp"
#include "workspace/failures.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

/// 300 nights, of which failures read only as many as they need.
class LongHistory : public testing::Test, protected Story {
 protected:
  void add_year(const std::string& site, const std::function<bool(int)>& fails_on) {
    for (int night = 0; night < 300; ++night) {
      auto& run = add("gnu-debug", night, {.cases = cases_taking(10), .site = site}).runs[0];
      if (fails_on(night)) run.status = Status::failed;
    }
  }
  int first_bad_night() {
    const auto failures = find_failures(workspace(), {}, {});
    return static_cast<int>(
        (failures.groups.at(0).lead().first_bad->day - day("2020-03-01")).count());
  }
};

TEST_F(LongHistory, AnOldStreakIsFollowedToItsStart) {
  add_year("node", [](int night) { return night >= 20; });
  EXPECT_EQ(first_bad_night(), 20);
}

TEST_F(LongHistory, ExperimentalPassesAreNoCleanStart) {
  add_year("node", [](int night) { return night >= 20; });
  for (int minute = 1; minute <= 40; ++minute) {
    auto& trial = add("gnu-debug", 260, {cases_taking(10)});
    trial.group = "Experimental";
    trial.started += std::chrono::minutes(minute);
    trial.ended = trial.started;
  }
  EXPECT_EQ(first_bad_night(), 20);
}

TEST_F(LongHistory, AnOldFlakyEpisodeIsFollowedToItsStart) {
  add_year("node", [](int night) { return night >= 100 && night % 5 == 0; });
  EXPECT_EQ(first_bad_night(), 100);
}

TEST_F(LongHistory, PassesAtAnotherSiteAreNoCleanStart) {
  add_year("other", [](int /*night*/) { return false; });
  add_nights("gnu-debug", 0, 30, {cases_taking(10)});
  for (const int night : {30, 31, 32, 297, 298, 299})
    add("gnu-debug", night, {cases_taking(10)}).runs[0].status = Status::failed;
  EXPECT_EQ(first_bad_night(), 30);
}

}  // namespace
}  // namespace overrun::test
