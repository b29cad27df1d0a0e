#include <gmock/gmock.h>
#include "cache/database.hpp"
#include "cache/query.hpp"
#include "support/harness.hpp"

namespace overrun::test {
namespace {

using namespace testing;

/// The log of each test's first run, by the test's name.
std::map<std::string, CaseLog> logs_in(const Path& file) {
  Cache cache(file);
  std::map<std::string, CaseLog> logs;
  const auto submissions = list_submissions(cache, "Shards", DayRange::all());
  for (auto& test : load_tests(cache, submissions)) {
    load_all_details(cache, test);
    logs[test.test] = test.series.at(0).runs.at(0).details->log.value_or(CaseLog{});
  }
  return logs;
}

TEST(ReleasedFormats, Format1OpensWholeAndIsBackedUp) {
  const Sandbox box;
  std::filesystem::copy_file(Path(CACHE_FORMATS) / "1.sqlite", box.cache());
  EXPECT_THAT(box.json({"runs"}).column("seconds"), ElementsAre("1.25", "600.1"));
  EXPECT_THAT(box.json({"cases"}).column("status"), ElementsAre("passed", "interrupted"));
  EXPECT_THAT(box.json({"sources"}).column("name"), ElementsAre("nightly"));
  EXPECT_THAT(texts(box.json({"followup"}).at(0)["disable"]),
              ElementsAre("S.solve_double_int_int"));
  box.ok({"issues", "link", "https://example.org/1"});
  EXPECT_THAT(box.json({"replays"}), IsEmpty());
  EXPECT_TRUE(std::filesystem::exists(box / "cache.sqlite.format1.bak"));
}

TEST(ReleasedFormats, Format2OpensWhole) {
  const Sandbox box;
  std::filesystem::copy_file(Path(CACHE_FORMATS) / "2.sqlite", box.cache());
  EXPECT_THAT(box.json({"runs"}).column("url"),
              ElementsAre("", "", EndsWith("test=7000&build=900")));
  EXPECT_EQ(box.json({"failures"}).at(0)["issue"]["note"].text(), "known");
  EXPECT_EQ(box.json({"nights"}).where({{"build", "gcc-opt"}})["last"].text(), "missing");
  EXPECT_THAT(box.json({"replays"}).column("sizes"), ElementsAre("bits=100"));
}

// Both files hold the shards `first` and `second`, the shard `pruned` without its text, and a gtest
// log with the failed case Alone.fails.
const Path shards_in_format_2 = Path(CACHE_FORMATS) / "2-shards.sqlite";
const Path shards_in_format_3 = Path(CACHE_FORMATS) / "3.sqlite";

TEST(ReleasedFormats, Format2GainsItsShardsAndLosesNothing) {
  const Sandbox box;
  std::filesystem::copy_file(shards_in_format_2, box.cache());
  const auto logs = logs_in(box.cache());
  EXPECT_EQ(logs.at("first").shard, (Shard{1, 2}));
  EXPECT_EQ(logs.at("second").shard, (Shard{2, 2}));
  EXPECT_EQ(logs.at("pruned").shard, std::nullopt);
  EXPECT_THAT(logs.at("pruned").cases, SizeIs(1));
  EXPECT_EQ(box.json({"cases"}).count("case", "Alone.fails"), 1);
  EXPECT_EQ(box.run({"cache", "check"}).code, 0);
}

TEST(ReleasedFormats, Format3OpensWhole) {
  const Sandbox box;
  std::filesystem::copy_file(shards_in_format_3, box.cache());
  const auto logs = logs_in(box.cache());
  EXPECT_EQ(logs.at("second").shard, (Shard{2, 2}));
  EXPECT_EQ(logs.at("pruned").shard, (Shard{1, 3}));
  EXPECT_EQ(box.json({"cases"}).count("case", "Alone.fails"), 1);
}

TEST(ReleasedFormats, WhatAnOlderParserReadIsReadAgainUnlessItIsDamaged) {
  const Sandbox box;
  std::filesystem::copy_file(shards_in_format_3, box.cache());
  Database(box.cache()).script(R"sql(
      UPDATE output SET parser = 0, shard_number = NULL, shard_count = NULL WHERE parser NOT NULL;
      UPDATE output SET data = x'00' WHERE test = (SELECT id FROM name WHERE text = 'first'))sql");
  const auto logs = logs_in(box.cache());
  EXPECT_EQ(logs.at("second").shard, (Shard{2, 2}));
  EXPECT_THAT(logs.at("first").cases, SizeIs(1));
  EXPECT_EQ(box.json({"cases"}).count("case", "Alone.fails"), 1);
  EXPECT_THAT(box.run({"cache", "check"}).err, HasSubstr("1 damaged output"));
}

}  // namespace
}  // namespace overrun::test
