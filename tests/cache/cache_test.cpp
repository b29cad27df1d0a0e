#include "cache/database.hpp"
#include "cache/outputs.hpp"
#include "cache/query.hpp"
#include "cache/store.hpp"
#include "support/harness.hpp"
#include "support/simulation.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

/// One execution, as five sources report it.
std::vector<Submission> reports_of_one_night() {
  const auto base = night_of("b", 0);
  std::vector<Submission> reports(5, base);
  auto& index = reports[0];
  index.origin = Origin::cdash_index;
  index.has_parts = true;
  index.extent = Extent::none;
  index.ended = base.started + Seconds(5000);
  for (const std::size_t part : {1U, 2U}) {
    reports[part].origin = Origin::cdash_rows;
    reports[part].started += Seconds(100 * part);
    reports[part].extent = Extent::by_outcome;
  }
  reports[1].runs = {
      {.test = "slow", .status = Status::timeout, .seconds = 600.12, .server_test = 1}};
  reports[2].runs = {{.test = "7", .seconds = 1.23, .server_test = 2}};
  auto& file = reports[3];
  file.project.clear();
  file.started += Seconds(1000);
  file.ended = file.started + Seconds(700);
  file.runs = {gtest_run("slow", twins({{"a", 400}})), {.test = "7", .seconds = 1.2345}};
  auto& jenkins = reports[4];
  jenkins.origin = Origin::ci_job;
  jenkins.site = "agent-12";
  jenkins.started -= Seconds(60);
  jenkins.ended = base.started + Seconds(6000);
  jenkins.runs = {{.test = "slow",
                   .status = Status::failed,
                   .seconds = 600.1,
                   .output = "head\n...[truncated 9999 chars]...\n" + std::string(900, 'x')}};
  return reports;
}

TEST(Cache, MergesInAnyOrderAndStoringAgainChangesNothing) {
  const auto reports = reports_of_one_night();
  std::vector<std::size_t> order{0, 1, 2, 3, 4};
  do {
    Cache cache({});
    for (int round = 0; round < 2; ++round) {
      for (const auto i : order) store(cache, reports[i]);
      const auto stored = list_submissions(cache, "Demo", DayRange::all());
      ASSERT_THAT(stored, SizeIs(1)) << PrintToString(order);
      EXPECT_EQ(std::tie(stored[0]->site, stored[0]->started, stored[0]->extent),
                std::tuple("node", reports[0].started, Extent::complete));
      const auto runs = list_runs(cache, *stored[0]);
      ASSERT_THAT(runs, SizeIs(2)) << PrintToString(order);
      EXPECT_EQ(runs[0].run.seconds, 1.2345);
      EXPECT_EQ(runs[1].run.status, Status::timeout);
      EXPECT_EQ(load_output(cache, runs[1].key), reports[3].runs[0].output);
    }
  } while (std::ranges::next_permutation(order).found);
}

TEST(Cache, KeepsTwoExecutionsOfADayAndRepeatedNames) {
  Cache cache({});
  auto first = night_of("b", 0);
  first.stamp = "20200301-0400-Nightly";
  first.runs = {{.test = "t", .status = Status::timeout, .seconds = 9, .retried = true},
                {.test = "t", .seconds = 1},
                {.test = "t", .seconds = 2}};
  auto second = first;
  second.started += Seconds(9000);
  second.runs = {{.test = "t", .seconds = 3}};
  EXPECT_EQ(store(cache, first).new_runs, 3U);
  EXPECT_EQ(store(cache, second).new_runs, 1U);
  EXPECT_EQ(store(cache, first).new_runs, 0U);
  const auto stored = list_submissions(cache, "Demo", DayRange::all());
  ASSERT_THAT(stored, SizeIs(2));
  const auto runs = list_runs(cache, *stored[0]);
  EXPECT_TRUE(runs.at(0).run.retried);
  EXPECT_EQ(runs.at(2).run.seconds, 2);
}

TEST(Cache, ProjectsDoNotMixAndNamesStayText) {
  Cache cache({});
  auto submission = night_of("b'); DROP TABLE run; --", 0);
  submission.aliases = {"same"};
  for (const auto* project : {"One", "Two"}) {
    submission.project = project;
    submission.runs = {{.test = project, .seconds = 1}};
    store(cache, submission);
  }
  const auto stored = list_submissions(cache, "One", DayRange::all());
  EXPECT_EQ(stored.at(0)->build, submission.build);
  EXPECT_THAT(list_runs(cache, *stored[0]), SizeIs(1));
}

TEST(Cache, BacksUpAndMigratesAnOlderFormatAndRefusesANewerOne) {
  const Sandbox box;
  {
    Cache cache(box.cache());
    store(cache, reports_of_one_night()[3]);
  }
  std::vector<const char*> steps(cache_migrations().begin(), cache_migrations().end());
  steps.push_back("ALTER TABLE run ADD COLUMN later; this step fails");
  EXPECT_THROW(Cache(box.cache(), steps), Error);
  const auto before = box.dump();
  EXPECT_THAT(before, HasSubstr("slow"));

  steps.back() = "CREATE TABLE later(x)";
  EXPECT_THAT(
      [&] {
        Cache cache(box.cache(), steps);
        return list_projects(cache);
      }(),
      SizeIs(1));
  const auto bytes = read(box.cache());
  EXPECT_THAT(box.run({"runs"}).err, HasSubstr("newer Overrun"));
  EXPECT_EQ(read(box.cache()), bytes);
  std::filesystem::rename(
      fmt::format("{}.format{}.bak", box.cache().string(), cache_migrations().size()), box.cache());
  EXPECT_EQ(box.dump(), before);
}

TEST(Cache, LeavesOtherFilesAlone) {
  const Sandbox box;
  Database(box.cache()).script("CREATE TABLE theirs(x)");
  for (const auto& bytes : {read(box.cache()), std::string(5000, 'x')}) {
    box.write(box.cache(), bytes);
    EXPECT_THAT(box.run({"sources", "add", "a", "http://127.0.0.1/job/a"}).err,
                HasSubstr("not an Overrun cache"));
    EXPECT_EQ(read(box.cache()), bytes);
  }
}

}  // namespace
}  // namespace overrun::test
