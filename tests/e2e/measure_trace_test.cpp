#include "support/local_project.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

class MeasureTrace : public Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(program("kokkos-program")))
      GTEST_SKIP() << "no Kokkos is installed";
    project.cmake().write("add_test(unit " + program("kokkos-program").string() + ")");
    project.cmake().configure("build");
  }

  static Json activity_named(const Json& row, const std::string& name, const std::string& kind) {
    for (const auto& activity : row["activities"].items()) {
      if (activity["name"].text() == name && activity["kind"].text() == kind) return activity;
    }
    return {};
  }

  Sandbox box;
  LocalProject project{box};
};

TEST_F(MeasureTrace, GivesEachCaseItsVerdict) {
  const auto rows = box.json(project.command("measure", {"--trace", "--case", "Slow.*"}));
  EXPECT_THAT(rows.column("limited_by"),
              ElementsAre("host", "copies", "launches", "kernel", "kernel", "kernel"));
  EXPECT_THAT(rows.column("launches"), ElementsAre("1", "0", "2000", "2", "2", "1"));
  EXPECT_GE(rows.at(0)["host_seconds"].number(), 0.29);
  EXPECT_TRUE(rows.at(0)["tracing_overhead"]);
  EXPECT_EQ(activity_named(rows.at(1), "copy from (Host) to to (Host)", "copy")["calls"].integer(),
            400);
  EXPECT_GT(rows.at(1)["allocation_seconds"].number(), 0);
  EXPECT_GE(activity_named(rows.at(5), "outer", "region")["seconds"].number(), 0.2);
  EXPECT_GE(rows.at(5)["kernel_seconds"].number(), 0.2);
  EXPECT_EQ(box.json({"measurements"}).column("limited_by"), rows.column("limited_by"));
}

TEST_F(MeasureTrace, NamesTheKernelOfACaseThatNeverEnds) {
  const auto rows =
      box.json(project.command("measure", {"--trace", "--case", "Endless.*", "--budget", "1"}));
  EXPECT_EQ(rows.at(0)["status"].text(), "timeout");
  EXPECT_EQ(rows.at(0)["limited_by"].text(), "kernel");
  EXPECT_EQ(rows.at(0)["activities"].items().at(0)["name"].text(), "spin");
}

TEST_F(MeasureTrace, ComparesTwinsAndFoldersKernelByKernel) {
  project.cmake().configure("other");
  const auto rows =
      box.json(project.command("measure", {"--trace", "--case", "Slow.kernel*", "--against",
                                           box / "other", "--report", box / "owner.md"}));
  const auto comparisons = rows.at(0)["comparisons"].items();
  ASSERT_THAT(comparisons, SizeIs(2));
  EXPECT_THAT(comparisons[0]["build_dir"].text(), EndsWith("/other"));
  EXPECT_EQ(comparisons[1]["case"].text(), "Slow.kernel_double_int_size_t");
  const auto largest = comparisons[1]["activities"].items().at(0);
  EXPECT_EQ(largest["name"].text(), "solve");
  EXPECT_GE(largest["other_seconds"].number(), 0.5);
  EXPECT_THAT(read(box / "owner.md"), AllOf(HasSubstr("the largest difference is in solve"),
                                            HasSubstr("| solve | kernel | 1 |")));
}

TEST_F(MeasureTrace, SavesATimelineInWhichARegionHoldsItsCalls) {
  box.ok(
      project.command("measure", {"--case", "Slow.library", "--timeline", box / "timeline.json"}));
  const JsonDocument timeline(read(box / "timeline.json"));
  std::vector<Json> spans;
  for (const auto& event : timeline.root()["traceEvents"].items()) {
    if (event["ph"].text() == "X") spans.push_back(event);
  }
  ASSERT_THAT(spans, SizeIs(2));
  EXPECT_EQ(spans[1]["name"].text(), "outer");
  EXPECT_LE(spans[1]["ts"].number(), spans[0]["ts"].number());
  EXPECT_THAT(spans[0]["dur"].number(),
              Optional(AllOf(Ge(200'000), Le(*spans[1]["dur"].number()))));
}

TEST_F(MeasureTrace, AProgramWithoutKokkosGetsTimesAndNoVerdict) {
  project.configure({"a"});
  const auto result = box.run(project.command("measure", {"--trace", "--format", "json"}));
  EXPECT_FALSE(JsonRows(result.out).at(0)["limited_by"]);
  EXPECT_THAT(result.err, HasSubstr("No case of unit was traced"));
}

TEST_F(MeasureTrace, OnlyAnOldKokkosGetsTheVariableThatANewOneWarnsOf) {
  box.write("new", "#!/bin/sh\necho \"new=$KOKKOS_TOOLS_LIBS old=$KOKKOS_PROFILE_LIBRARY.\"\n");
  box.shell("chmod +x new");
  EXPECT_THAT(box.run({"trace", "--", box / "new"}).err, HasSubstr("tracer.so old=."));
}

}  // namespace
}  // namespace overrun::test
