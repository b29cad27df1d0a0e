#include "cache/query.hpp"
#include "cache/store.hpp"
#include "support/simulation.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

class Matching : public Test {
 protected:
  std::vector<SubmissionPtr> stored() { return list_submissions(cache, "Demo", DayRange::all()); }
  std::vector<double> seconds_of(const std::string& test) {
    const auto submissions = stored();
    const auto tests = load_tests(cache, submissions, Names{test});
    std::vector<double> seconds;
    for (const auto& run : tests.at(0).series.at(0).runs) seconds.push_back(*run.seconds);
    return seconds;
  }
  static Submission undated(std::vector<overrun::Run> runs) {
    auto submission = night_of("b", 0);
    submission.origin = Origin::undated_file;
    submission.runs = std::move(runs);
    return submission;
  }

  Cache cache{{}};
};

TEST_F(Matching, RepeatsOfANameFindTheClosestTime) {
  auto night = night_of("b", 0);
  for (const double seconds : {3.0, 1.0, 2.0, 1.0})
    night.runs.push_back({.test = "t", .seconds = seconds});
  store(cache, night);
  night.runs.clear();
  for (const double seconds : {0.998, 2.004, 2.996})
    night.runs.push_back({.test = "t", .seconds = seconds});
  EXPECT_EQ(store(cache, night).new_runs, 0U);
  EXPECT_THAT(seconds_of("t"), ElementsAre(2.996, 0.998, 2.004, 1));
}

TEST_F(Matching, RetriesKeepTheirOrderEachNight) {
  for (const int night : {0, 1}) {
    auto submission = night_of("b", night);
    for (const double attempt : {1, 2, 3})
      submission.runs.push_back(
          {.test = "t", .seconds = 10 * night + attempt, .retried = attempt < 3});
    store(cache, submission);
  }
  EXPECT_THAT(seconds_of("t"), ElementsAre(1, 2, 3, 11, 12, 13));
}

TEST_F(Matching, FilesOfOneTestEachMakeOneNightAndCountOnce) {
  for (const std::size_t new_runs : {1U, 0U}) {
    for (int i = 0; i < 40; ++i) {
      auto file = undated({{.test = fmt::format("t{}", i), .seconds = 1 + i}});
      file.aliases = {fmt::format("file {}", i)};
      EXPECT_EQ(store(cache, file).new_runs, new_runs);
    }
  }
  ASSERT_THAT(stored(), SizeIs(1));
  EXPECT_EQ(stored()[0]->run_count, 40U);
}

TEST_F(Matching, ExecutionsWithOneGuessedStartStayApartAndInOrder) {
  std::vector<double> seconds;
  for (int i = 1; i <= 40; ++i)
    store(cache, undated({{.test = "t", .seconds = seconds.emplace_back(i)}}));
  EXPECT_EQ(seconds_of("t"), seconds);
  EXPECT_EQ(stored().back()->started - stored().front()->started, Seconds(39));
}

TEST_F(Matching, SecondReportsOfManyUndatedExecutionsFindTheirOwn) {
  for (int i = 1; i <= 40; ++i) store(cache, undated({{.test = "t", .seconds = i + 0.2513}}));
  for (int i = 1; i <= 40; ++i)
    EXPECT_EQ(store(cache, undated({{.test = "t", .seconds = i + 0.25}})).new_runs, 0U) << i;
  EXPECT_THAT(stored(), SizeIs(40));
}

TEST_F(Matching, ManyUndatedExecutionsOfTwoFilesEachAreWhole) {
  for (const auto* test : {"t", "u"}) {
    for (int i = 1; i <= 40; ++i) store(cache, undated({{.test = test, .seconds = i}}));
  }
  EXPECT_THAT(stored(), AllOf(SizeIs(40), Each(Pointee(Field(&StoredSubmission::run_count, 2U)))));
}

TEST_F(Matching, ALongJobIsFoundAmongManyShortOnes) {
  auto job = night_of("b", 0);
  job.origin = Origin::ci_job;
  job.ended = job.started + std::chrono::hours(20);
  store(cache, job);
  for (int i = 1; i <= 30; ++i) {
    auto other = job;
    other.pull_request = std::to_string(i);
    other.started -= std::chrono::minutes(i);
    other.ended = other.started + Seconds(10);
    store(cache, other);
  }
  auto file = night_of("b", 0);
  file.started += std::chrono::hours(19);
  store(cache, file);
  EXPECT_THAT(stored(), SizeIs(31));
}

TEST_F(Matching, ReportsOfOneNameAddTheirNewCases) {
  for (const auto& names : {Names{"A.a", "A.b"}, Names{"B.a"}, Names{"A.b", "C.a"}}) {
    auto file = undated({});
    file.cases = {"test_detail", {.framework = Framework::gtest}};
    for (const auto& name : names) file.cases->log.cases.push_back({name, CaseStatus::passed, 1});
    store(cache, file);
  }
  const auto logs = list_case_logs(cache, stored().at(0)->id);
  Names names;
  for (const auto& result : logs.at(0).log.cases) names.push_back(result.name);
  EXPECT_THAT(names, ElementsAre("A.a", "A.b", "B.a", "C.a"));
}

}  // namespace
}  // namespace overrun::test
