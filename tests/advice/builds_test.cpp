#include "model/configuration.hpp"
#include "model/facets.hpp"
#include "support/story.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

TEST(Builds, OfTodayGiveTheirFacets) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto rows = read_tsv(shared_data("today/build-names.tsv"));
  ASSERT_THAT(rows, SizeIs(Ge(32)));
  for (const auto& row : rows) {
    const auto facets = facets_from_name(row.at("name"));
    for (const auto* name : {"compiler", "cuda", "mode", "backend"})
      EXPECT_EQ(facet(facets, name), row.at(name) == "-" ? "" : row.at(name)) << row.at("name");
  }
}

TEST(Builds, AreNotMisledByLookalikeWords) {
  for (const auto& [name, key, value] : {std::tuple{"release/4.2/gcc-12-Debug", "mode", "debug"},
                                         {"gcc-12-without-openmp", "backend", ""},
                                         {"clang-16-gcc-12-toolchain", "compiler", "clang-16"},
                                         {"gcc-32-bit", "compiler", "gcc"},
                                         {"cuda92-gcc7", "cuda", "9.2"},
                                         {"cuda12-gcc7", "cuda", "12"}})
    EXPECT_EQ(facet(facets_from_name(name), key), value) << name;
}

TEST(Builds, LoseOnlyTheNumberOfAPullRequest) {
  for (const auto* name : {"PR-15_gcc-debug", "gcc-debug-PR15", "gcc-mr_7-debug", "PR#3 gcc-debug",
                           "refs/pull/120/merge gcc-debug", "pull/7/merge-gcc-debug"})
    EXPECT_EQ(configuration_of(name), "gcc-debug");
  for (const auto* name : {"PR_HOPPER90_CUDA", "SPR2-gcc", "pr12x-gcc", "PR-15"})
    EXPECT_EQ(configuration_of(name), name);
}

TEST(Builds, OnePullRequestAloneLosesNoCase) {
  Story story;
  story.add_nights("gnu-opt", 0, 5, {cases_taking(100)});
  story.add_nights("PR-1_gnu-debug", 0, 5, {cases_taking(700)});
  EXPECT_THAT(story.advice().doubts(), Contains(Doubt::one_pull_request));
  story.add("PR-2_gnu-debug", 5, {cases_taking(700)});
  EXPECT_THAT(story.advice().doubts(), Not(Contains(Doubt::one_pull_request)));
  EXPECT_EQ(story.risk().worst().runs, 2);
}

TEST(Builds, AQuickPullRequestDoesNotHideTheNightlyTimeouts) {
  Story story;
  story.add_nights("gnu-debug", 0, 5, {cases_taking(700)});
  story.add("PR-1_gnu-debug", 5, {cases_taking(100)});
  EXPECT_EQ(story.risk().level(), Level::timeout);
}

TEST(Builds, ASlowPullRequestIsNotTheNightlyBuildsTimeout) {
  Story story;
  story.add_nights("gnu-debug", 0, 5, {cases_taking(100)});
  story.add("PR-1_gnu-debug", 5, {cases_taking(700)});
  EXPECT_EQ(story.risk().level(), Level::ok);
}

TEST(Builds, TakeTheCompilerThatTheirReportStates) {
  const Sandbox box;
  for (const auto& [build, compiler] :
       {std::pair{"a", "/usr/bin/g++-12"}, {"b", "mpicxx"}, {"clang", "g++"}}) {
    box.ok(
        {"import",
         box.write(
             "Test.xml",
             fmt::format(
                 R"(<Site BuildName="{}" BuildStamp="20200301-0100-Nightly" Name="s" CompilerName="{}" CompilerVersion="12.2.0">
<Testing><Test Status="passed"><Name>t</Name></Test></Testing></Site>)",
                 build, compiler))});
  }
  const auto builds = box.json({"builds"});
  EXPECT_EQ(builds.where({{"build", "a"}})["facets"]["compiler"].text(), "gcc-12.2.0");
  EXPECT_EQ(builds.where({{"build", "b"}})["facets"]["compiler"].text(), "");
  EXPECT_EQ(builds.where({{"build", "clang"}})["facets"]["compiler"].text(), "clang");
  EXPECT_THAT(box.run({"builds"}).err, HasSubstr("mode is unknown"));
}

TEST(PolicyRules, ThatMatchNothingGetAWarning) {
  Story story;
  story.add("PR-1_gnu-debug", 0, {cases_taking(700)});
  story.workspace();
  const auto policy = story.box().write("policy.toml", R"([[build]]
match = "gnu-debug"
[[site]]
match = "nod"
[[test]]
match = "t"
build = "PR-*"
protect = ["S.gs_*", "S.gz_*"]
[[library]]
name = "Own"
tests = ["tt"]
)");
  const auto result = story.box().run({"advise", "--policy", policy});
  EXPECT_EQ(result.code, 0);
  auto warnings = split(result.err, "\n");
  std::erase_if(warnings, [](const auto& line) { return !contains(line, "matches no known"); });
  EXPECT_THAT(warnings,
              ElementsAre(HasSubstr("\"nod\""), HasSubstr("\"S.gz_*\""), HasSubstr("\"tt\"")));
}

}  // namespace
}  // namespace overrun::test
