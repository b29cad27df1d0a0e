#include "support/cmake_project.hpp"
#include "support/story.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

/// `t` times out in gnu-debug, and `u` is far from its limit. Both have int and size_t offsets.
class TypeOptions : public Test {
 protected:
  TypeOptions() {
    for (int night = 0; night < 5; ++night) {
      add("gnu-debug", night, cases_taking(700), twins({{"other", 30}}));
      add("gnu-opt", night, cases_taking(100), twins({{"other", 3}}));
    }
    write_policy("");
  }

  void add(const std::string& build, int night, const Cases& of_t, const Cases& of_u) {
    story.add(build, night, {of_t}).runs.push_back(gtest_run("u", of_u));
    story.workspace();
  }

  void write_policy(const std::string& more) const {
    box.write("policy.toml", R"([[library]]
name = "Lib"
tests = ["t", "u"]
option = [
  { name = "LIB_OFFSET_INT", kind = "offset", types = ["int"] },
  { name = "LIB_OFFSET_SIZE_T", kind = "offset", types = ["size_t"] },
  { name = "LIB_DOUBLE", kind = "scalar", types = ["double"] },
]
)" + more);
  }

  Names with_policy(Names arguments) const {
    arguments.insert(arguments.end(), {"--policy", box / "policy.toml"});
    return arguments;
  }

  Names removable() const {
    Names options;
    for (const auto& row : box.json(with_policy({"types", "--build", "gnu-debug"}))) {
      if (row["removable"].flag()) options.push_back(row["option"].text());
    }
    return options;
  }

  void write_project() const {
    project.write("add_test(NAME t COMMAND ${PROGRAM} --int=${LIB_OFFSET_INT})\n");
    box.write("src/CMakeLists.txt", replace_all(read(box / "src/CMakeLists.txt"), "include(CTest)",
                                                "option(LIB_OFFSET_INT \"\" ON)\ninclude(CTest)"));
  }

  Story story;
  const Sandbox& box = story.box();
  CmakeProject project{box};
};

TEST_F(TypeOptions, ForecastEveryTestThatTheyTouch) {
  const auto rows = box.json(with_policy({"advise", "--remedy", "disable_type"}));
  EXPECT_EQ(rows.at(0)["option"].text(), "LIB_OFFSET_INT");
  std::map<std::string, double> seconds;
  for (const auto& effect : rows.at(0)["effects"].items())
    seconds[effect["test"].text()] = *effect["forecast"]["seconds"].number();
  EXPECT_THAT(seconds, ElementsAre(Pair("t", DoubleNear(353, 15)), Pair("u", DoubleNear(32, 3))));
}

TEST_F(TypeOptions, KeepTheLastTypeOfAKindAndProtectedCases) {
  EXPECT_THAT(removable(), ElementsAre("LIB_OFFSET_INT"));
  write_policy("[choice]\nprefer_types = [\"int\"]\n");
  EXPECT_THAT(removable(), ElementsAre("LIB_OFFSET_SIZE_T"));
  write_policy("[[test]]\nmatch = \"u\"\nprotect = [\"*_int_int\"]\n");
  EXPECT_THAT(removable(), IsEmpty());
  EXPECT_EQ(box.run(with_policy({"patch", "--style", "filter", "--option", "LIB_DOUBLE"})).code, 1);
}

TEST_F(TypeOptions, AreSwitchedOffInOneBuildAndFollowedUp) {
  write_project();
  const auto patch =
      with_policy({"patch", "--source", box / "src", "--option", "LIB_OFFSET_INT", "--apply"});
  box.ok(patch);
  EXPECT_EQ(box.ok(patch), "");
  project.configure("debug", "-DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_COMPILER_ID=GNU");
  project.configure("opt", "-DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER_ID=GNU");
  EXPECT_EQ(project.command("debug", "t").back(), "--int=OFF");
  EXPECT_EQ(project.command("opt", "t").back(), "--int=ON");

  add("gnu-debug", 5, cases_taking(700), {});
  EXPECT_EQ(box.json({"followup"}).at(0)["effect"].text(), "not_in_effect");
  auto left = cases_taking(700);
  std::erase_if(left, [](const PlannedCase& each) { return each.name.ends_with("_int"); });
  add("gnu-debug", 6, left, {});
  EXPECT_EQ(box.json({"followup"}).at(0)["effect"].text(), "in_effect");
}

TEST_F(TypeOptions, ThatTheCheckoutLacksAreLeftOut) {
  project.write("add_test(NAME t COMMAND ${PROGRAM})\n");
  const auto result =
      box.run(with_policy({"patch", "--source", box / "src", "--option", "LIB_OFFSET_INT"}));
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, HasSubstr("pass -DLIB_OFFSET_INT=OFF"));
}

TEST_F(TypeOptions, MustBeCMakeVariables) {
  write_policy(
      "[[library]]\nname = \"Lib\"\noption = [{ name = \"A) b(\", kind = \"scalar\", types = "
      "[\"x\"] }]\n");
  EXPECT_THAT(box.run(with_policy({"types"})).err, HasSubstr("must be a CMake variable"));
}

}  // namespace
}  // namespace overrun::test
