#include <gmock/gmock.h>
#include <sqlite3.h>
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

TEST(ReleasedFormats, Format3LosesWhatWasMisread) {
  const Sandbox box;
  std::filesystem::copy_file(shards_in_format_3, box.cache());
  sqlite3* handle = nullptr;
  sqlite3_open(box.cache().c_str(), &handle);
  const int state = sqlite3_exec(handle, R"sql(
      INSERT INTO name VALUES (9001, 99, 'Socket Timeout test failed (Failed)'), (9002, 99, 'Timeout 2 (Timeout)');
      UPDATE run SET status = 3, server_test = 1, detail = 9001 WHERE test = (SELECT id FROM name WHERE text = 'first');
      UPDATE run SET status = 3, server_test = 2, detail = 9002 WHERE test = (SELECT id FROM name WHERE text = 'second');
      UPDATE submission SET origins = 2, pull_request = 'false';
      INSERT INTO revision_commit VALUES (1, 'r', '-1', '', ''), (1, 'r', 'abc', '', ''))sql",
                                 nullptr, nullptr, nullptr);
  sqlite3_close(handle);
  ASSERT_EQ(state, SQLITE_OK);
  const auto runs = box.json({"runs"});
  EXPECT_EQ(runs.where({{"test", "first"}})["status"].text(), "failed");
  EXPECT_EQ(runs.where({{"test", "second"}})["status"].text(), "timeout");
  EXPECT_THAT(runs.column("pull_request"), Each(""));
  EXPECT_EQ(Database(box.cache()).value<int>("SELECT count(*) FROM revision_commit"), 1);
}

TEST(ReleasedFormats, Format4OpensWhole) {
  const Sandbox box;
  std::filesystem::copy_file(Path(CACHE_FORMATS) / "4.sqlite", box.cache());
  const auto measured = box.json({"measurements"});
  EXPECT_THAT(measured.column("status"), Each("passed"));
  EXPECT_THAT(measured.column("limited_by"), AllOf(Not(IsEmpty()), Each(Ne(""))));
  EXPECT_THAT(box.json({"runs"}).column("status"), ElementsAre("timeout"));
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
