#include <gmock/gmock.h>
#include "report/comparison_text.hpp"
#include "support/memory_history.hpp"

namespace overrun::test {
namespace {

using namespace testing;

const std::string old_debug = "cuda-8.0-debug";
const std::string new_debug = "cuda-9.0-debug";

class Compared : public Test, public MemoryHistory {
 protected:
  ComparedTest only(const std::string& a = "cuda=8.0", const std::string& b = "cuda=9.0") const {
    return compare(a, b).tests.at(0);
  }
  std::string_view verdict() const { return name_of(only().verdict); }
};

TEST(Verdicts, FollowTheOutcomesOfBothSides) {
  for (const auto& [a, b, verdict] : {std::tuple{"ppppp", "ppppp", "same"},
                                      {"ppfff", "ppppp", "fails_in_a"},
                                      {"ppppp", "ppppt", "fails_in_b"},
                                      {"fffff", "ttttt", "fails_in_both"},
                                      {"fpppp", "ppppp", "same"},
                                      {"pp", "pp", "inconclusive"},
                                      {"ppppp", "sssss", "missing_in_b"},
                                      {"sssss", "fffff", "missing_in_a"},
                                      {"ppfff", "ppsss", "missing_in_b"},
                                      {"pppppp", "pppsss", "missing_in_b"},
                                      {"---ff", "pp", "missing_in_b"},
                                      {"fpfpppp", "ppppppp", "inconclusive"}}) {
    MemoryHistory history;
    history.add_nights("t", old_debug, a);
    history.add_nights("t", new_debug, b);
    EXPECT_EQ(name_of(history.compare("cuda=8", "cuda=9").tests.at(0).verdict), verdict)
        << a << " " << b;
  }
}

TEST_F(Compared, BuildsThatDifferTwiceAreConfounded) {
  add_nights("t", old_debug, "ppppp", 100);
  add_nights("t", "cuda-9.0-opt", "ppppp", 10, "other");
  for (const auto& [a, b] : {std::pair{"cuda=8.0", "cuda=9.0"},
                             {"*8.0*", "*9.0*"},
                             {"cuda=8.0,mode=debug", "cuda=9.0,mode=opt"},
                             {"site=node", "site=other"}}) {
    EXPECT_EQ(only(a, b).verdict, Verdict::confounded) << a;
    EXPECT_FALSE(only(a, b).ratio.value);
  }
  EXPECT_THAT(other_difference_texts(pair("cuda=8.0", "cuda=9.0")),
              ElementsAre("mode: debug against opt", "site: node against other"));
}

TEST_F(Compared, OnlyAlikeBuildsEnterTheRatio) {
  add_nights("t", old_debug, "ppppp", 100);
  add_nights("t", new_debug, "ppppp", 150);
  add_nights("t", "cuda-9.0-opt", "ppppp", 10);
  EXPECT_EQ(verdict(), "slower");
  EXPECT_NEAR(*only().ratio.value, 1.5, 1e-9);
  EXPECT_THAT(pair("cuda=8.0", "cuda=9.0").unpaired, ElementsAre("cuda-9.0-opt"));
}

TEST_F(Compared, AFailureWithoutACounterpartIsNotHiddenByAPairThatPasses) {
  add_nights("t", old_debug, "fffff");
  add_nights("t", new_debug, "sssss");
  add_nights("t", "cuda-8.0-opt", "ppppp");
  add_nights("t", "cuda-9.0-opt", "ppppp");
  EXPECT_EQ(verdict(), "missing_in_b");
}

TEST_F(Compared, AFailureAtTheSharedSiteIsNotHiddenByAnother) {
  add_nights("t", old_debug, "ffff");
  add_nights("t", old_debug, "ppppp", 10, "other");
  add_nights("t", new_debug, "ppppp");
  EXPECT_EQ(verdict(), "fails_in_a");
}

TEST_F(Compared, OppositeChangesAreNotTheSame) {
  add_nights("t", old_debug, "ppppp", 100);
  add_nights("t", new_debug, "ppppp", 200);
  add_nights("t", "cuda-8.0-opt", "ppppp", 20);
  add_nights("t", "cuda-9.0-opt", "ppppp", 10);
  EXPECT_EQ(verdict(), "inconclusive");
}

TEST_F(Compared, ATimeoutLeavesOneBoundOpen) {
  add_nights("t", old_debug, "pppppp", 300);
  add_nights("t", new_debug, "ptpppp", 550);
  EXPECT_EQ(verdict(), "slower");
  EXPECT_GT(only().ratio.low, 1.7);
  EXPECT_FALSE(only().ratio.high);
  EXPECT_FALSE(only("cuda=9.0", "cuda=8.0").ratio.low);
}

TEST_F(Compared, ManyRunsOfOneNightAreOneNight) {
  for (int i = 0; i < 30; ++i) {
    add("t", old_debug, 0, Status::passed, 10 + 0.01 * i);
    add("t", new_debug, 0, Status::passed, 20 + 0.01 * i);
  }
  EXPECT_EQ(verdict(), "inconclusive");
}

TEST_F(Compared, HundredthsOfASecondDoNotMatter) {
  add_nights("t", old_debug, "ppppp", 0.01);
  add_nights("t", new_debug, "ppppp", 0.03);
  EXPECT_EQ(verdict(), "inconclusive");
}

TEST_F(Compared, OneBuildBeforeAndAfterADateOrAtTwoSites) {
  add_nights("t", old_debug, "pppp", 100);
  add_nights("t", old_debug, "----pppp", 50);
  EXPECT_NEAR(*only("before=2020-03-05", "since=2020-03-05").ratio.value, 0.5, 1e-9);
  add_nights("t", old_debug, "----pppp", 200, "slow");
  EXPECT_NEAR(*only("site=node,since=2020-03-05", "site=slow").ratio.value, 4, 1e-9);
}

TEST(SeededComparisons, FindTheSlowedTestsAndNoOthers) {
  ComparisonScore score;
  for (unsigned seed = 1; seed <= 12; ++seed) score.add(seed, 200, 10);
  EXPECT_LE(score.flagged / score.unchanged, 0.005);
  EXPECT_GE(score.found / score.changed, 0.95);
  EXPECT_GE(score.standing_out / score.changed, 0.95);
  EXPECT_GE(score.intervals_holding / (score.changed + score.unchanged), 0.92);
}

}  // namespace
}  // namespace overrun::test
