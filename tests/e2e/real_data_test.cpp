#include "support/harness.hpp"

#include "support/true_times.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

class RealData : public Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_SHARED_DATA(); }

  static void expect_counts(const JsonRows& runs, const std::map<std::string, std::string>& row,
                            const char* skipped_column) {
    const auto count = [&](const char* status) {
      return std::to_string(std::ranges::count_if(runs, [&](const Json& run) {
        return run["status"].text() == status && !run["retried"].flag();
      }));
    };
    EXPECT_EQ(
        (Names{count("passed"), count("failed"), count("timeout"), count("skipped")}),
        (Names{row.at("passed"), row.at("failed"), row.at("timeout"), row.at(skipped_column)}))
        << row.at("file");
  }
  static double width(const Json& forecast) {
    return *forecast["high"].number() / *forecast["low"].number();
  }

  Sandbox box;
};

TEST_F(RealData, PublicAndAwkwardFilesGiveTheirCounts) {
  for (const auto* folder : {"public", "awkward"}) {
    for (const auto& row : read_tsv(shared_data(folder) / "expected.tsv")) {
      std::filesystem::remove(box.cache());
      for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(box.run({"import", shared_data(folder) / row.at("file")}).code,
                  row.at("tests") == "0" ? 1 : 0)
            << row.at("file");
        expect_counts(box.json({"runs"}), row, "skipped");
      }
    }
  }
}

TEST_F(RealData, AwkwardFilesGiveTheirTimes) {
  box.ok({"import", shared_data("awkward")});
  const auto cases = box.json({"cases"});
  for (const auto& [name, seconds] : {std::pair{"Mesh.Solve", 1203.45},
                                      {"Cache.Warm", 0.31},
                                      {"Halo.Exchange", 0.95},
                                      {"Sparse.Multiply", 540.0}}) {
    EXPECT_EQ(cases.where({{"case", name}})["seconds"].number(), seconds);
  }
  EXPECT_FALSE(cases.where({{"case", "Sparse.Factor"}, {"status", "interrupted"}})["seconds"]);
  EXPECT_EQ(box.json({"runs"}).where({{"test", "*fullImport"}})["seconds"].number(), 2417.25);
}

TEST_F(RealData, TrilinosRepliesGiveTheirCounts) {
  for (const auto& row : read_tsv(shared_data("trilinos-cdash/expected.tsv"))) {
    std::filesystem::remove(box.cache());
    box.ok({"import", shared_data("trilinos-cdash") / row.at("file")});
    EXPECT_EQ(std::to_string(box.json({"builds"}).size()), row.at("builds")) << row.at("file");
    if (!row.at("file").starts_with("index")) expect_counts(box.json({"runs"}), row, "notrun");
  }
}

TEST_F(RealData, OverlappingRepliesChangeNothingInAnyOrder) {
  const auto part = [](const char* name) { return shared_data("trilinos-cdash") / name; };
  box.ok({"import", part("history"), part("query"), part("index")});
  const auto once = box.dump();
  const auto again = box.run({"import", part("")});
  EXPECT_EQ(again.code, 1);
  EXPECT_THAT(again.err, AllOf(HasSubstr("; 0 new"), HasSubstr("Python literal")));
  EXPECT_EQ(box.dump(), once);
  const Sandbox other;
  other.ok({"import", part("index"), part("query"), part("history")});
  EXPECT_EQ(other.dump(), once);
}

TEST_F(RealData, OneExecutionInFourFormatsCountsOnce) {
  const auto file = [](const char* name) { return shared_data("ctest-real") / name; };
  box.ok({"import", file("LastTest.log"), file("console-dashboard.log"),
          file("junit-dashboard.xml"), file("Test.xml")});
  const auto runs = box.json({"runs"});
  EXPECT_THAT(runs, SizeIs(15));
  EXPECT_EQ(runs.count("status", "timeout"), 1);
  EXPECT_THAT(box.json({"cases", "--test", "Core_UnitTest_Serial*"}).column("truncated"),
              Each("false"));
}

TEST_F(RealData, TheErraticTestIsToldToRunAlone) {
  box.ok({"import", shared_data("trilinos-cdash/history")});
  const auto advice = box.json({"advise", "--test", "KokkosKernels_sparse_serial_MPI_1"});
  EXPECT_EQ(advice.at(0)["cause"].text() + " " + advice[0]["action"].text(), "erratic run_serial");
  EXPECT_EQ(advice[0]["limit"].number(), 600);
  EXPECT_LT(advice[0]["forecast"]["high"].number(), 540);
}

TEST_F(RealData, EarlierStrayTimeoutsDoNotHideARegression) {
  box.ok({"import", shared_data("trilinos-cdash/history")});
  const auto advice = box.json(
      {"advise", "--from", "2018-09-29", "--test", "Panzer*Curl*", "--build", "*9.2-debug"});
  EXPECT_EQ(advice.at(0)["cause"].text(), "regression");
  EXPECT_EQ(advice[0]["step"]["day"].text(), "2018-10-09");
}

TEST_F(RealData, KokkosDebugGetsUnderItsLimitAndOptIsLeftAlone) {
  const Sandbox truth;
  truth.ok({"import", shared_data("kokkos-2018/truth")});
  const auto cases = truth.json({"cases"});
  const auto runs = truth.json({"runs"});
  std::vector<double> widths;
  box.ok({"import", shared_data("kokkos-2018/nights/Kokkos-gnu-debug-O0-serial")});
  for (const auto* more : {"Kokkos-gnu-opt-serial", "Kokkos-gnu-debug-Og-serial"}) {
    box.ok({"import", shared_data("kokkos-2018/nights") / more});
    const auto advice = box.json({"advise"});
    EXPECT_EQ(advice.count("build", "Kokkos-gnu-opt-serial"), 0);
    for (const auto& run : runs) {
      const auto row = advice.where({{"build", "*O0*"}, {"test", run["test"].text()}});
      const double seconds = seconds_after_advice(row, runs, cases);
      EXPECT_LT(seconds, 240);
      EXPECT_THAT(seconds, AllOf(Ge(*row["forecast"]["low"].number()),
                                 Le(*row["forecast"]["high"].number())));
    }
    widths.push_back(
        width(advice.where({{"build", "*O0*"}, {"test", "*sparse*"}})["forecast_unchanged"]));
  }
  EXPECT_GT(widths[0], widths[1]);
}

}  // namespace
}  // namespace overrun::test
