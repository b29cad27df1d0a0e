#include "formats/policy_edits.hpp"
#include "formats/policy_file.hpp"
#include "support/harness.hpp"
#include "workspace/workspace.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

std::string without_rule_for_x(const std::string& text) {
  return with_case_on_list(text, {"b", "t", "A.x"}, std::nullopt);
}

TEST(PolicyEdits, SettingAndClearingARuleGivesTheSameTextBack) {
  const CaseInBuild odd{"gcc \"é\"", "a\\b\tc", "Ptr/<int*>.#1"};
  for (const std::string text : {"", "# mine\nwindow_days = 9\n"}) {
    const auto protecting = with_case_on_list(text, odd, CaseList::protect);
    const auto forcing = with_case_on_list(protecting, odd, CaseList::force);
    const auto rule = read_policy(forcing, "p").for_test(odd.build, odd.test, odd.test);
    EXPECT_THAT(rule.protect, IsEmpty());
    EXPECT_THAT(rule.force, ElementsAre("Ptr/<int?>.#1"));
    EXPECT_EQ(with_case_on_list(forcing, odd, CaseList::protect), protecting);
    EXPECT_EQ(trim(with_case_on_list(forcing, odd, std::nullopt)), trim(text));
  }
}

TEST(PolicyEdits, ARuleIsFoundInAnyLayoutAndItsCommentsStay) {
  EXPECT_EQ(without_rule_for_x("# why\n  [[ 'test' ]] # who\n  force=['A.x']\n  \"build\"='b' # é\n"
                               "  match = \"\\u0074\""),
            "# why\n   # who\n   # é\n");
  const std::string rule = "[[test]]\nmatch = 't'\nbuild = 'b'\n";
  EXPECT_EQ(without_rule_for_x(rule + "force = ['é', 'A.x', 'A.y', 'A.x']\n"),
            rule + "force = ['é', 'A.y']\n");
  EXPECT_EQ(without_rule_for_x(rule + "force = [\n  'A.x' # slow, see [1]\n  ,\n]\n"),
            rule + "force = [\n   # slow, see [1]\n]\n");
  EXPECT_EQ(without_rule_for_x(rule + "force = [\n  'A.y',\n  '''A.x''',\n]\n"),
            rule + "force = [\n  'A.y',\n]\n");
  EXPECT_EQ(without_rule_for_x(rule + "limit = 5\nprotect = ['A.x']\n"),
            rule + "limit = 5\nprotect = []\n");
  const auto others = rule + "force = ['A.*']\n[[test]]\nmatch = 't'\nforce = ['A.x']\n";
  EXPECT_EQ(without_rule_for_x(others), others);
}

TEST(PolicyEdits, InlineRulesCanBeChangedAndAddedTo) {
  auto text = with_case_on_list(
      "build = [{match = 'b'},]\ntest = [{match = 't', build = 'b', force = ['A.x']} # mine\n]",
      {"b", "t", "A.x"}, CaseList::protect);
  text = with_facet(text, "b", "gpu", "P100");
  const auto policy = read_policy(text, "p");
  EXPECT_THAT(policy.for_test("b", "t", "t").protect, ElementsAre("A.x"));
  EXPECT_THAT(policy.for_test("b", "t", "t").force, IsEmpty());
  EXPECT_EQ(policy.builds.at(1).facets.at("gpu"), "P100");
  EXPECT_THAT(text, HasSubstr("# mine"));
}

TEST(PolicyEdits, AFacetThatIsSetAgainIsReplaced) {
  EXPECT_EQ(with_facet(with_facet("", "*cuda*", "gpu", "K80"), "*cuda*", "gpu", "P100"),
            with_facet("", "*cuda*", "gpu", "P100"));
}

TEST(PolicyEdits, AFileFromWindowsIsEditedAndABrokenOneIsLeftAlone) {
  const Sandbox box;
  const auto file = box.write(
      "p.toml", "\xEF\xBB\xBF# caf\xE9\r\n[[test]]\r\nbuild='b'\r\nmatch='t'\r\nforce=['A.x']\r\n");
  Workspace workspace({box.cache(), file});
  workspace.set_case_rule("b", "t", "A.x", CaseRule::none);
  EXPECT_EQ(read(file), "# café\n");
  box.write(file, "[[test");
  EXPECT_THAT([&] { workspace.set_facet("b", "gpu", "K80"); },
              ThrowsMessage<Error>(HasSubstr("p.toml:1")));
  EXPECT_EQ(read(file), "[[test");
}

}  // namespace
}  // namespace overrun::test
