#include "cli/command.hpp"
#include "support/harness.hpp"

#include <gmock/gmock.h>

#include <sstream>

namespace overrun::test {
namespace {

using namespace testing;

class FirstSteps : public Test {
 protected:
  Result on_screen(Names words) const {
    words.insert(words.begin(), {"--cache", box.cache()});
    std::ostringstream out;
    std::ostringstream err;
    const int code = cli::run(words, {.out = out, .err = err, .screen = {80, 24}});
    return {code, out.str(), err.str()};
  }

  Sandbox box;
};

TEST_F(FirstSteps, EachQueryFitsAScreenAndEndsWithTheNextStep) {
  box.ok({"sample"});
  for (const auto* command : {"advise", "risks", "failures", "nights", "runs", "cases", "builds",
                              "types", "coverage", "pulls"}) {
    const auto result = on_screen({command});
    const auto lines = split(replace_all(result.out, "…", "."), "\n");
    EXPECT_THAT(lines, AllOf(SizeIs(AllOf(Gt(3U), Le(17U))), Each(SizeIs(Le(80U))))) << command;
    EXPECT_THAT(split(result.err, "\n").back(), StartsWith("Next: overrun --cache ")) << command;
  }
  EXPECT_THAT(split(on_screen({"advise", "--verbose"}).out, "\n"), SizeIs(Gt(100U)));
  EXPECT_THAT(on_screen({"advise", "--format", "json"}).err, Not(HasSubstr("Next:")));
}

TEST_F(FirstSteps, TheNextStepsLeadFromTheTableToAPatch) {
  box.ok({"sample"});
  auto result = on_screen({"advise"});
  for (const auto* expected : {"cause: slow_cases", "diff --git"}) {
    const auto next = split_command(split(result.err, "\n").back());
    result = on_screen({next.begin() + 4, next.end()});
    EXPECT_THAT(result.out, HasSubstr(expected));
  }
}

TEST_F(FirstSteps, DatesCountBackFromToday) {
  const auto today = day_of(now());
  for (const auto& [typed, days] : {std::pair{"yesterday", 1}, {"7d", 7}, {"2w", 14}}) {
    box.ok({"import",
            box.write("log", fmt::format("1/1 Test #1: {} ...   Passed 1.00 sec\n", typed)),
            "--date", typed});
    // Midnight may pass meanwhile.
    EXPECT_THAT(
        box.json({"runs", "--test", typed}).column("day"),
        ElementsAre(AnyOf(day_text(today - Days(days)), day_text(day_of(now()) - Days(days)))));
  }
  EXPECT_THAT(box.json({"runs", "--from", "9d"}), SizeIs(2));
  for (const auto* wrong : {"7", "d", "-7d", ""})
    EXPECT_EQ(box.run({"runs", "--from", wrong}).code, 2) << wrong;
}

TEST_F(FirstSteps, CheckNamesWhatIsMissingUntilItIsGiven) {
  box.ok({"import", box.write("log", "1/1 Test #1: t ...   Passed 500.00 sec\n"), "--build",
          "nightly"});
  const auto to_improve = [&](const Names& command) {
    Names topics;
    for (const auto& point : box.json(command)) {
      if (!point["ok"].flag()) topics.push_back(point["topic"].text());
    }
    return topics;
  };
  EXPECT_THAT(to_improve({"check"}), ElementsAre("limit", "mode", "history", "checkout"));
  box.write("src/CMakeLists.txt", "project(P)\n");
  box.write("policy.toml", "[[build]]\nmatch = 'nightly'\nfacets = { mode = 'debug' }\n");
  EXPECT_THAT(to_improve({"check", "--limit", "550", "--source", box / "src", "--policy",
                          box / "policy.toml"}),
              ElementsAre("case times", "history"));
}

TEST_F(FirstSteps, EachExampleInTheHelpIsAValidCommandLine) {
  for (const auto& command : cli::commands()) {
    ASSERT_FALSE(command.examples.empty()) << command.name;
    for (const auto& example : split(command.examples, "\n")) {
      cli::Arguments arguments;
      std::ostringstream out;
      EXPECT_EQ(cli::parse(split_command(example.substr(0, example.find(" >"))), arguments, out),
                &command)
          << example;
    }
  }
  EXPECT_THAT(box.ok({"followup", "--help"}),
              AllOf(HasSubstr("$ overrun followup"), Not(HasSubstr("--status"))));
  EXPECT_EQ(box.run({"followup", "--status", "ok"}).code, 0);
}

}  // namespace
}  // namespace overrun::test
