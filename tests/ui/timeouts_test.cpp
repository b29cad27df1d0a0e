#include <QAction>
#include "support/small_project.hpp"
#include "ui/window.hpp"
#include "widgets/dialogs.hpp"

namespace overrun::test {
namespace {

using namespace testing;

class Timeouts : public Window {
 protected:
  std::string remedy(int place) const {
    return find<QWidget>(QString("remedy_%1").arg(place))->accessibleName().toStdString();
  }
  std::string diff() const { return std::string(find<ui::OutputView>("diff")->text()); }
};

TEST_F(Timeouts, ProtectsACaseAndOffersOnlyWhatTheCheckoutSupports) {
  open(true);
  press("Ctrl+2");
  EXPECT_THAT(remedy(1), AllOf(StartsWith("Raise the limit"), EndsWith("Cannot be written")));
  EXPECT_FALSE(find<QWidget>("remedy_1")->isEnabled());
  click_cell("risks", line_with("risks", "cuda-8.0-debug"), 1);
  for (const std::string rule : {"protect", "no_rule"}) {
    trigger(rule.c_str());
    EXPECT_EQ(cell("twins", 0, 1).ticked, rule == "no_rule");
  }
  click("show_types");
  EXPECT_THAT(all_lines("types"), Contains(StartsWith("size_t|offset")));
  click("show_coverage");
  EXPECT_THAT(line("coverage", line_with("coverage", "cuda-8.0-debug")), HasSubstr("2 → 1"));
}

TEST_F(Timeouts, NamesTheBuildsThatHadNoResultsAtAll) {
  open(true);
  press("Ctrl+2");
  EXPECT_THAT(label("notes"), AllOf(HasSubstr("of 14 nights"), HasSubstr("cuda-9.0-opt (0)")));
  press("Ctrl+L, B");
  type("ride-gnu-debug");
  press("Return");
  EXPECT_THAT(label("notes"), HasSubstr("of 14 nights: white-ride-gnu-debug-openmp (4)"));
}

TEST_F(Timeouts, ShowsARemedyThatHasNoModelOfCases) {
  for (int number = 0; number < 14; ++number) {
    auto night = night_of("gnu-debug", number);
    const bool quick = number == 2 || number == 10;
    night.runs = {{.test = "t",
                   .status = quick ? Status::passed : Status::timeout,
                   .seconds = quick ? 200 + number : 600}};
    import({night});
  }
  open(false);
  press("Ctrl+2");
  EXPECT_THAT(remedy(0), AllOf(StartsWith("Run it alone"), EndsWith("Advised")));
  EXPECT_THAT(label("forecast"), StartsWith("Next run: about 210 s"));
}

TEST_F(Timeouts, WithoutACheckoutNoPatchIsOfferedAndAListIsCalledOne) {
  import(small_project());
  open(false);
  press("Ctrl+8");
  EXPECT_EQ(label("headline"), "Choose your checkout to write this patch");
  EXPECT_FALSE(find<QWidget>("save_patch")->isEnabled());
  click_entry("patch_options", "Style: filter");
  click("save_patch");
  EXPECT_THAT(read(box / "filters.tsv"), HasSubstr("--gtest_filter=-" + twin("a", "int")));
  EXPECT_FALSE(std::filesystem::exists(box / "overrun.patch"));
}

TEST_F(Timeouts, AChosenRemedyIsAppliedToTheCheckout) {
  import(small_project());
  box.write("code/CMakeLists.txt", "project(code)\nenable_testing()\n");
  ui::dialogs().folder = [this](QWidget*, const QString&) {
    return QString((box / "code").c_str());
  };
  open(false);
  press("Ctrl+8");
  click("apply_patch");
  const auto advised = diff();
  press("Ctrl+2");
  click("remedy_1");
  click("review");
  EXPECT_NE(diff(), advised);
  click("apply_patch");
  EXPECT_THAT(read(box / "code/CMakeLists.txt"), HasSubstr("test-overrides"));
  EXPECT_EQ(label("headline"), "The checkout has these changes already");
  EXPECT_THAT(all_lines("earlier"), ElementsAre(HasSubstr("Waiting")));
}

TEST_F(Timeouts, PuttingCasesBackIsOptIn) {
  open(true);
  press("Ctrl+8");
  const auto before = diff();
  click("pick_all");
  EXPECT_EQ(diff(), before);
  const int last = lines("changes") - 1;
  ASSERT_EQ(cell("changes", last, 0).ticked, false);
  click_cell("changes", last, 0);
  EXPECT_NE(diff(), before);
}

}  // namespace
}  // namespace overrun::test
