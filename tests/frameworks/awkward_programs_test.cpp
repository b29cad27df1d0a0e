#include "frameworks/frameworks.hpp"
#include "support/story.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

/// Five nights on which the doctest program `t` nears its limit in gnu-debug.
class DoctestProgram : public Test {
 protected:
  const Advice& advice_for(const Cases& cases, const std::string& command = "t") {
    for (int night = 0; night < 5; ++night) {
      for (const auto& [build, pace] : {std::pair{"gnu-debug", 1.0}, {"gnu-opt", 0.1}}) {
        auto& run = story.add(build, night, {}).runs.front();
        run = {.test = "t",
               .seconds = 0,
               .limit = simulated_limit,
               .command = command,
               .output = "<doctest binary=\"t\">\n"};
        for (const auto& [name, seconds] : cases) {
          *run.output += fmt::format(
              "<TestCase name=\"{}\">\n<OverallResultsAsserts failures=\"0\" "
              "duration=\"{}\"/>\n</TestCase>\n",
              name, seconds * pace);
          *run.seconds += seconds * pace;
        }
        *run.output += "</doctest>\n";
      }
    }
    return story.advice();
  }

  Story story;
};

TEST_F(DoctestProgram, KeepsACaseThatHasANamesake) {
  const auto& advice =
      advice_for({{"solve<float>", 200}, {"solve<double>", 250}, {"solve<float>", 120}});
  EXPECT_NEAR(advice.unchanged->seconds, 570, 1);
  EXPECT_THAT(advice.change.cases().disable, Not(Contains(StartsWith("solve<float>"))));
}

TEST_F(DoctestProgram, MovesNoCaseWhosePatternFitsAnother) {
  const auto& advice = advice_for({{"a + b", 150}, {"a * b", 150}, {"other", 270}});
  ASSERT_NE(advice.change.as<Split>(), nullptr);
  EXPECT_THAT(advice.change.as<Split>()->moved, ElementsAre(ElementsAre("other")));
}

TEST_F(DoctestProgram, GetsNoFilterInARangeOfCases) {
  advice_for({{"a", 300}, {"b", 270}}, R"(t "--first=11" "--last=20")");
  const auto& box = story.box();
  box.write("src/CMakeLists.txt", "project(P)\n");
  const auto result = box.run({"patch", "--source", box / "src", "--remedy", "split"});
  EXPECT_THAT(result.out, Not(HasSubstr("+override_part(")));
  EXPECT_THAT(result.err, HasSubstr("range"));
}

TEST(DiscoveredDoctest, FindsItsTwinAlthoughItsOutputIsLost) {
  Story story;
  const std::string passed = "[doctest] test cases: 1 | 1 passed | 0 failed | 3 skipped\n";
  for (int night = 0; night < 4; ++night) {
    for (const std::string build : {"gnu-debug", "gnu-opt"}) {
      auto& runs = story.add(build, night, {}).runs;
      for (const std::string name : {"sort<double>", "sort<float>"})
        runs.push_back({.test = name,
                        .seconds = 50,
                        .command = "t \"--test-case=" + name + "\"",
                        .output = passed});
      if (build == "gnu-opt") continue;
      runs.back().status = Status::timeout;
      runs.back().seconds = simulated_limit;
      runs.back().output = "";
    }
  }
  const auto& advice = story.advice("gnu-debug", "sort<float>");
  EXPECT_EQ(advice.change.action(), Action::disable_test);
  EXPECT_EQ(advice.twin_test, "sort<double>");
  EXPECT_TRUE(advice.is_unverified());
}

}  // namespace
}  // namespace overrun::test
