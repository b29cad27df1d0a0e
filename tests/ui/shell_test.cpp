#include <QAction>
#include <QCalendarWidget>
#include <QDialog>
#include <QPlainTextEdit>
#include <QPushButton>
#include "support/simulation.hpp"
#include "support/small_project.hpp"
#include "ui/window.hpp"
#include "widgets/names.hpp"

namespace overrun::test {
namespace {

using namespace testing;

using Shell = Window;

TEST_F(Shell, ThreeKeysLeadFromAnEmptyCacheToASavedPatch) {
  open(false);
  press("Alt+T, Ctrl+8, Ctrl+S");
  EXPECT_THAT(read(box / "overrun.patch"), HasSubstr("diff --git"));
}

TEST_F(Shell, GoesToAnyTestCaseOrBuild) {
  open(true);
  const auto go_to = [&](const char* words) {
    press("Ctrl+K");
    type(words);
    press("Return");
  };
  press("Ctrl+K");
  type("nothing at all");
  ASSERT_NE(QApplication::activePopupWidget(), nullptr);
  press("Esc");
  EXPECT_TRUE(find<QWidget>("news")->hasFocus());
  go_to("teko");
  EXPECT_EQ(label("headline"), "Teko_testdriver_tpetra_MPI_1");
  go_to("serial.scatterview");
  EXPECT_EQ(find<QWidget>("subject")->property("currentText"), "scatterview");
  go_to("intel-opt");
  EXPECT_THAT(label("night_title"), StartsWith("hansen-shiller-intel-opt-openmp"));
}

TEST_F(Shell, BackAndForwardRestorePageRowAndFilter) {
  open(true);
  press("Ctrl+2, Down, Down, Down");
  const auto chosen = line("risks");
  const int all = lines("risks");
  press("Ctrl+L, B");
  type("intel");
  press("Return");
  EXPECT_LT(lines("risks"), all);
  press("Ctrl+5");
  press("Alt+Left, Alt+Left");
  EXPECT_EQ(lines("risks"), all);
  EXPECT_EQ(line("risks"), chosen);
  click("forward");
  EXPECT_LT(lines("risks"), all);
  click("filter_chip");
  EXPECT_EQ(lines("risks"), all);
}

TEST_F(Shell, SaysWhenTheFilterSelectsNothing) {
  open(true);
  press("Ctrl+L, B");
  type("nowhere");
  press("Return");
  EXPECT_TRUE(shows("nothing_selected"));
  click("clear_filter");
  EXPECT_GT(lines("news"), 0);
}

TEST_F(Shell, DatesComeFromPresetsOrTheCalendar) {
  open(true);
  press("Ctrl+4");
  click_entry("dates", "Last 7 nights");
  EXPECT_EQ(find<QTableView>("builds")->model()->columnCount(), 1 + 7);
  press("Ctrl+D, C");
  find<QCalendarWidget>("last_night")->setSelectedDate({2018, 6, 15});
  find<QDialog>("form")->accept();
  settle();
  EXPECT_EQ(find<QPushButton>("dates")->text(), "12 Jun to 15 Jun 2018");
  EXPECT_THAT(label("headline"), HasSubstr("on 15 Jun"));
}

TEST_F(Shell, ARestartRestoresThePlaceAndTheChoices) {
  open(true);
  press("Ctrl+L, B");
  type("debug");
  press("Return, Ctrl+2, Down, Down");
  click_cell("twins", 1, 2);
  const auto chosen = line("risks");
  const auto forecast = label("forecast");
  open(true);
  EXPECT_TRUE(shows("filter_chip"));
  EXPECT_EQ(line("risks"), chosen);
  EXPECT_EQ(label("forecast"), forecast);
  EXPECT_TRUE(find<QWidget>("reset_choice")->isEnabled());
}

TEST_F(Shell, TheChosenTestFollowsToOtherPages) {
  open(true);
  press("Ctrl+2");
  click_cell("risks", line_with("risks", "sparse_openmp") + 1, 1);
  for (const auto& [keys, table] :
       {std::pair{"Ctrl+3", "groups"}, {"Ctrl+5", "tests"}, {"Ctrl+8", "changes"}}) {
    press(keys);
    EXPECT_THAT(line(table), HasSubstr("sparse_openmp")) << table;
  }
}

TEST_F(Shell, ThePolicyIsSavedOnlyWhenItIsValid) {
  auto night = night_of("b", 0);
  night.runs = {{.test = "t", .seconds = 90}};
  import({night});
  open(false);
  EXPECT_THAT(label("headline"), HasSubstr("no time limit is known"));
  trigger("policy");
  find<QPlainTextEdit>("policy_text")->setPlainText("default_limt = 100");
  click("save_policy");
  EXPECT_THAT(label("policy_problem"), HasSubstr("default_limt"));
  EXPECT_FALSE(std::filesystem::exists(box / ".config/overrun/policy.toml"));
  find<QPlainTextEdit>("policy_text")->setPlainText("default_limit = 100");
  click("save_policy");
  EXPECT_EQ(label("headline"), "1 test is close to its limit");
}

TEST_F(Shell, HasHelpAboutAndAReport) {
  import(small_project());
  open(false);
  press("F1");
  EXPECT_TRUE(shows("explanation"));
  press("Esc");
  trigger("about");
  EXPECT_THAT(label("about_text"), HasSubstr("GPL"));
  press("Esc");
  trigger("report");
  EXPECT_THAT(read(box / "report.html"), HasSubstr("broken"));
}

TEST_F(Shell, AllPagesFitASmallScreenAndNameTheirControls) {
  open(true);
  trigger("theme_dark");
  EXPECT_LT(find<QWidget>("news")->palette().base().color().lightness(), 80);
  for (const auto* keys : {"Ctrl+1", "Ctrl+2", "Alt+L", "Ctrl+3", "Ctrl+4", "Ctrl+5", "Ctrl+6",
                           "Ctrl+7", "Ctrl+8", "Ctrl+N"}) {
    press(keys);
    EXPECT_LE(window->minimumSizeHint().width(), 1280) << keys;
    EXPECT_LE(window->minimumSizeHint().height(), 680) << keys;
    std::set<QKeySequence> mnemonics{Qt::ALT | Qt::Key_F, Qt::ALT | Qt::Key_G, Qt::ALT | Qt::Key_N,
                                     Qt::ALT | Qt::Key_H};
    for (const auto* button : window->findChildren<QAbstractButton*>()) {
      if (!button->isVisible() || button->shortcut().isEmpty()) continue;
      EXPECT_TRUE(mnemonics.insert(button->shortcut()).second) << button->text().toStdString();
    }
  }
  for (const auto* widget : window->findChildren<QWidget*>()) {
    const bool is_control = widget->inherits("QAbstractScrollArea") ||
                            widget->inherits("QLineEdit") || widget->inherits("QComboBox");
    if (!is_control || widget->objectName().isEmpty() || widget->objectName().startsWith("qt_"))
      continue;
    EXPECT_FALSE(widget->accessibleName().isEmpty()) << widget->objectName().toStdString();
  }
}

TEST(LongNames, KeepThePartThatDiffers) {
  const QString one = "KokkosKernels_sparse_block_int_int_TestExecSpace_MPI_1";
  const auto other = QString(one).replace("int_int", "int_size_t");
  const QFontMetrics metrics(QApplication::font());
  const int width = metrics.horizontalAdvance(one) / 3;
  EXPECT_TRUE(ui::fit_name(other, {one}, metrics, width).contains("size_t"));
  EXPECT_LE(metrics.horizontalAdvance(ui::fit_name(other, {one}, metrics, width)), width);
}

TEST(CaseLabels, LoseOnlyWhatAllCasesShare) {
  const std::vector cases{split_case_name("cuda.sparse_spmv_double_int_size_t"),
                          split_case_name("cuda.sparse_spmv_double_int_int"),
                          split_case_name("cuda.sparse_trsv_float_int_int")};
  EXPECT_EQ(ui::CaseLabels(cases).whole(cases[0]), "spmv · double · size_t");
  EXPECT_EQ(ui::CaseLabels(cases).whole(cases[2]), "trsv · float · int");
}

}  // namespace
}  // namespace overrun::test
