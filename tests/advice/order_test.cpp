#include "advice/balance.hpp"
#include "formats/policy_file.hpp"
#include "report/advice_text.hpp"
#include "support/simulation.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <list>
#include <random>

namespace overrun::test {
namespace {

using namespace testing;

/// Which remedy is advised for `t` in `gnu-debug`.
class RemedyOrder : public Test {
 protected:
  void add(const std::string& build, std::vector<PlannedCase> cases, double factor, int count = 8) {
    for (auto& planned : cases) planned.seconds *= factor;
    for (int night = 0; night < count; ++night)
      nights.emplace_back(night_of(build, night)).runs = {gtest_run("t", cases)};
  }

  const Advice& advise(const std::vector<PlannedCase>& cases, int nights_of_cover = 8,
                       int own_nights = 8) {
    nights.clear();
    add("gnu-debug", cases, 1, own_nights);
    add("intel-debug", cases, 0.3, nights_of_cover);
    return *surveys.emplace_back(survey_of(nights, policy)).find_advice("t", "gnu-debug");
  }

  static std::vector<PlannedCase> equal_twins(int count, double total) {
    std::vector<std::pair<std::string, double>> times;
    for (int i = 0; i < count; ++i) times.emplace_back(fmt::format("f{}x", i), total / 2 / count);
    return twins(times);
  }

  std::vector<Submission> nights;
  Policy policy = default_policy();
  std::list<Survey> surveys;
};

TEST_F(RemedyOrder, AFewCoveredTwinsComeFirst) {
  const auto& advice = advise(equal_twins(4, 620));
  EXPECT_EQ(advice.taken_offer()->merit, Merit::twins);
  EXPECT_THAT(advice.change.cases().disable, AllOf(SizeIs(3), Each(EndsWith("_int_int"))));
  for (const auto action : {Action::split, Action::raise_limit, Action::disable_test})
    EXPECT_NE(advice.offer(action), nullptr);
}

TEST_F(RemedyOrder, ManyTwinsGiveWayToASplitButStayOnOffer) {
  const auto cases = equal_twins(40, 800);
  const auto& advice = advise(cases);
  EXPECT_EQ(advice.change.action(), Action::split);
  EXPECT_THAT(advice.offer(Action::disable)->change.cases().disable, SizeIs(Gt(10)));
  EXPECT_THAT(reason_text(advice), HasSubstr("Disabling twins would do too"));
  policy.most_cases = 40;
  EXPECT_EQ(advise(cases).change.action(), Action::disable);
}

TEST_F(RemedyOrder, TenTwinsWillDoEvenWhereMoreWouldDoBetter) {
  const auto& advice = advise(equal_twins(40, 590));
  EXPECT_THAT(advice.change.cases().disable, SizeIs(10));
  EXPECT_THAT(advice.offer(Action::disable)->change.cases().disable, SizeIs(Gt(10)));
}

TEST_F(RemedyOrder, TwinsWithoutCoverAreOnlyListed) {
  const auto cases = equal_twins(4, 560);
  for (const auto* advice : {&advise(cases, 0), &advise(cases, 2, 14)}) {
    EXPECT_EQ(advice->change.action(), Action::split);
    EXPECT_THAT(advice->offer(Action::disable)->losses.passing_nowhere, Not(IsEmpty()));
  }
}

TEST_F(RemedyOrder, ASplitComesBeforeLosingAFamily) {
  const auto& advice = advise({{"S.one", 300}, {"S.two", 250}, {"S.three", 100}});
  EXPECT_THAT(advice.change.as<Split>()->moved, ElementsAre(ElementsAre("S.two", "S.three")));
  EXPECT_NEAR(advice.change.forecast->seconds, 350, 20);
}

TEST_F(RemedyOrder, ACaseThatAloneIsTooLongIsDisabledAndNamedToShrink) {
  const auto& advice = advise({{"S.quick", 20}, {"S.long", 560}});
  EXPECT_EQ(advice.taken_offer()->merit, Merit::few_cases);
  EXPECT_THAT(advice.change.cases().disable, ElementsAre("S.long"));
  EXPECT_EQ(advice.shrink->case_name, "S.long");
  EXPECT_THAT(advice.shrink->to_seconds, AllOf(Gt(400), Lt(460)));
}

TEST_F(RemedyOrder, ASplitThatIsOnlyLikelyToFitIsListedWithItsChance) {
  add("gnu-debug", {{"S.one", 50}, {"S.two", 200}, {"S.cut", 400}, {"S.unseen", 190}}, 1, 1);
  add("gnu-opt", {{"S.one", 6}, {"S.two", 4}, {"S.cut", 13}, {"S.unseen", 7}}, 1, 1);
  const auto found = survey_of(nights, policy);
  const auto& advice = *found.find_advice("t", "gnu-debug");
  const auto* split = advice.offer(Action::split);
  ASSERT_NE(split, nullptr);
  EXPECT_EQ(split->merit, Merit::none);
  EXPECT_THAT(offer_text(*split, advice), HasSubstr("may not be enough"));
}

TEST_F(RemedyOrder, TheLimitIsRaisedWhenNothingElseWillDo) {
  policy.tests = {{.match = "t", .protect = {"S.long"}}};
  EXPECT_EQ(advise({{"S.quick", 20}, {"S.long", 560}}).change.action(), Action::raise_limit);
}

TEST(Balance, IsNearTheBestOfAllWaysToShareCasesOut) {
  std::mt19937 random(13);
  std::lognormal_distribution<double> time(3, 1);
  for (int draw = 0; draw < 60; ++draw) {
    const std::size_t parts = 2 + random() % 2;
    std::vector<double> seconds(3 + random() % 5);
    for (auto& each : seconds) each = time(random);
    const auto slowest_part = [&](const std::vector<std::size_t>& part_of) {
      std::vector<double> loads(parts);
      for (std::size_t i = 0; i < seconds.size(); ++i) loads[part_of[i]] += seconds[i];
      return std::ranges::max(loads);
    };
    double best = std::numeric_limits<double>::infinity();
    for (std::size_t way = 0; way < static_cast<std::size_t>(std::pow(parts, seconds.size()));
         ++way) {
      std::vector<std::size_t> part_of;
      for (auto digits = way; part_of.size() < seconds.size(); digits /= parts)
        part_of.push_back(digits % parts);
      best = std::min(best, slowest_part(part_of));
    }
    EXPECT_LE(slowest_part(balance(seconds, 0, parts)), 1.011 * best) << "draw " << draw;
  }
  EXPECT_THAT(balance({3, 3, 2, 2, 2}, 0, 2),
              AnyOf(ElementsAre(0, 0, 1, 1, 1), ElementsAre(1, 1, 0, 0, 0)));
}

TEST(SavedChanges, KeepEveryRemedy) {
  for (const Remedy& remedy : std::vector<Remedy>{ChangeCases{{"a"}, {"b"}}, ChangeCases{{}, {"b"}},
                                                  Split{.parts = 3, .other_parts = 2}, RunAlone{},
                                                  RaiseLimit{600, 900}, DisableTest{}}) {
    EXPECT_TRUE(Change::restore(Change{.remedy = remedy}.saved()).remedy == remedy);
  }
}

}  // namespace
}  // namespace overrun::test
