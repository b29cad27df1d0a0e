#include <gmock/gmock.h>
#include <random>
#include <span>
#include <sstream>
#include <thread>
#include "execute/runner_records.hpp"
#include "matrix.hpp"
#include "measure.hpp"
#include "stopping_rule.hpp"

namespace overrun::test {
namespace {

using namespace testing;

TEST(StoppingRule, WaitsForTenSamplesAndForQuiet) {
  runner::StoppingRule steady;
  runner::StoppingRule noisy;
  for (int i = 0; i < 10; ++i) {
    EXPECT_FALSE(steady.is_quiet());
    steady.add(i == 4 ? 1.01 : 1);
    noisy.add(1 + 0.1 * i);
  }
  EXPECT_TRUE(steady.is_quiet());
  EXPECT_FALSE(noisy.is_quiet());
}

TEST(StoppingRule, ItsIntervalHoldsTheMedianOfSkewedTimes) {
  std::mt19937 random(7);
  std::lognormal_distribution<double> times;
  for (const int samples : {6, 10, 17, 40, 200}) {
    int holding = 0;
    for (int trial = 0; trial < 500; ++trial) {
      runner::StoppingRule rule;
      for (int i = 0; i < samples; ++i) rule.add(times(random));
      holding += rule.estimate().low <= 1 && rule.estimate().high >= 1 ? 1 : 0;
    }
    EXPECT_GE(holding, 465) << samples;
  }
}

TEST(Measuring, TakesTurnsAndGivesNoTimeToAWrongResult) {
  std::string order;
  int late_checks = 0;
  runner::Variants variants(4);
  for (std::size_t i = 0; i < variants.size(); ++i)
    variants[i].run = [&order, i] { order += "abcd"[i]; };
  variants[0].check = [] { return ""; };
  variants[1].check = [] { return "wrong"; };
  variants[2].check = [&] { return ++late_checks > 1 ? "wrong later" : ""; };
  variants[3].obstacle = "cannot launch";
  internal::CaptureStdout();
  runner::measure(variants, {.fence = [] {}, .budget_seconds = 0.05});
  RunnerRecords records({});
  for (const auto& line : split(internal::GetCapturedStdout(), "\n"))
    EXPECT_TRUE(records.read(line));
  EXPECT_THAT(order, StartsWith("abc"
                                "ac"
                                "ca"));
  const auto& results = records.measurements();
  EXPECT_TRUE(results.at(0).verified && results[0].seconds > 0);
  for (const auto& result : std::span(results).subspan(1))
    EXPECT_FALSE(result.verified || result.seconds || !result.sample_seconds.empty());
  EXPECT_EQ(results[2].note, "failed its check: wrong later");
  EXPECT_FALSE(results[3].failed_check);
}

TEST(Measuring, LeavesOutRunsAndThenVariantsThatTheBudgetHasNoRoomFor) {
  int runs = 0;
  runner::Variants variants(2);
  for (auto& variant : variants) {
    variant.run = [&] {
      ++runs;
      std::this_thread::sleep_for(std::chrono::milliseconds(300));
    };
    variant.check = [] { return ""; };
  }
  internal::CaptureStdout();
  runner::measure(variants, {.fence = [] {}, .budget_seconds = 0.25, .least_patience_seconds = 0});
  RunnerRecords records({});
  for (const auto& line : split(internal::GetCapturedStdout(), "\n")) records.read(line);
  EXPECT_EQ(runs, 1);
  EXPECT_GE(records.measurements().at(0).seconds, 0.3);
  EXPECT_EQ(records.measurements().at(1).note, "the budget was spent before its turn");
  EXPECT_FALSE(records.measurements().at(1).failed_check);
}

TEST(Measuring, ACheckCatchesPoisonAndSmallErrors) {
  const std::vector<double> expected{1, 2};
  EXPECT_EQ(runner::mismatch(std::vector{1.0, 2 + 1e-12}.data(), expected, 1e-9), "");
  for (const double wrong : {2 + 1e-6, static_cast<double>(NAN)})
    EXPECT_THAT(runner::mismatch(std::vector{1.0, wrong}.data(), expected, 1e-9),
                HasSubstr("entry 1"));
}

runner::Matrix matrix_of(const std::string& text) {
  std::istringstream in(text);
  return runner::read_matrix_market(in);
}

TEST(MatrixMarket, MirrorsAndSumsEntries) {
  const auto matrix = matrix_of(
      "\xEF\xBB\xBF%%MatrixMarket matrix coordinate real symmetric\r\n% note\r\n3 3 3\r\n3 1 "
      "2.5\r\n1 1 1\r\n\r\n1 1 1E0");
  EXPECT_THAT(matrix.times({1, 10, 100}), ElementsAre(252, 0, 2.5));
}

TEST(MatrixMarket, NamesTheLineThatIsWrong) {
  const std::string head = "%%MatrixMarket matrix coordinate real general\n";
  for (const auto& entry : std::initializer_list<std::pair<std::string, const char*>>{
           {"", "must start with"},
           {"%%MatrixMarket matrix array real general\n", "coordinate"},
           {head + "2 3 1\n", "square"},
           {head + "2 2 1\n3 1 1\n", "line 3 of the matrix file lies outside"},
           {head + "2 2 2\n1 1 1\n", "after 1 of 2"},
           {head + "2 2 1\n1 1 1,5\n", "not an entry"},
           {head + "2 2 1\n1 1 1\n2 2 1\n", "past the declared"},
           {head + std::string(70'000, '1'), "longer"}}) {
    EXPECT_THAT([&] { matrix_of(entry.first); },
                ThrowsMessage<std::runtime_error>(HasSubstr(entry.second)));
  }
}

}  // namespace
}  // namespace overrun::test
