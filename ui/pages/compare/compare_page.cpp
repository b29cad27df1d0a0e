#include "pages/compare/compare_page.hpp"
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabWidget>
#include "charts/history_chart.hpp"
#include "charts/scatter_chart.hpp"
#include "compare/sides.hpp"
#include "report/comparison_text.hpp"
#include "widgets/form_dialog.hpp"
#include "widgets/look.hpp"
#include "widgets/run_pane.hpp"
#include "widgets/table.hpp"
#include "widgets/widgets.hpp"

namespace overrun::ui {
namespace {

QColor colour_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::missing_in_a:
    case Verdict::missing_in_b: return purple;
    case Verdict::fails_in_both:
    case Verdict::fails_in_a:
    case Verdict::fails_in_b: return vermilion;
    case Verdict::slower: return orange;
    case Verdict::faster: return green;
    case Verdict::same: return blue;
    default: return Qt::gray;
  }
}

std::string verdict_text(Verdict verdict) {
  switch (verdict) {
    case Verdict::missing_in_a: return "no result in A";
    case Verdict::missing_in_b: return "no result in B";
    case Verdict::fails_in_both: return "fails in both";
    case Verdict::fails_in_a: return "fails in A";
    case Verdict::fails_in_b: return "fails in B";
    case Verdict::confounded: return "confounded";
    case Verdict::slower: return "slower";
    case Verdict::faster: return "faster";
    case Verdict::same: return "same";
    case Verdict::inconclusive: return "inconclusive";
  }
  return "";
}

std::vector<Table::Column> columns_for(const QString& subject) {
  return {{"Verdict", 15},
          {subject},
          {"B ÷ A", 21,
           "B's time over A's, with the 95% interval. ★ stands out from the overall ratio."}};
}

Cell cell_of(const ComparedTest& row, int column) {
  if (column == 0)
    return {verdict_text(row.verdict), static_cast<double>(row.verdict), colour_of(row.verdict),
            evidence_text(row)};
  if (column == 1) return {row.history->test};
  return {(row.stands_out ? "★ " : "") + (row.times ? ratio_text(row.ratio) : ""), row.ratio.value};
}

}  // namespace

ComparePage::ComparePage(QWidget* parent)
    : Page(parent),
      a_(new QComboBox(this)),
      b_(new QComboBox(this)),
      notes_(text_box("compare_notes", "About the comparison", this)),
      tests_(new Table("compared_tests", "Compared tests", columns_for("Test"), this)),
      cases_(new Table("compared_cases", "Compared cases", columns_for("Case"), this)),
      scatter_(new ScatterChart(this)),
      history_(new HistoryChart("compared_history", this)),
      run_(new RunPane(this)) {
  a_->setObjectName("side_a");
  b_->setObjectName("side_b");
  for (auto* side : {a_, b_}) {
    side->setEditable(true);
    side->setInsertPolicy(QComboBox::NoInsert);
    side->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    side->setToolTip(
        "A build glob, facet=value, site=GLOB, before=DATE or since=DATE. Join several with "
        "commas.");
    const auto chosen = [this] {
      sides_chosen_ = true;
      compare();
    };
    connect(side, &QComboBox::activated, this, chosen);
    connect(side->lineEdit(), &QLineEdit::returnPressed, this, chosen);
  }
  run_->add_tab(cases_, "Cases, A a&gainst B");
  run_->findChild<QTabWidget*>()->setCurrentWidget(cases_);
  auto* sides = row({{label_for("&A", a_), 0},
                     {a_, 1},
                     {label_for("&B", b_), 0},
                     {b_, 1},
                     {button("set_facet", "Set a facet…", this, [this] { ask_for_facet(); }), 0}});
  fill(this,
       splitter("compare", Qt::Horizontal,
                {{column({{sides, 0},
                          {splitter("compare_left", Qt::Vertical,
                                    {{notes_, 20}, {tests_, 46}, {run_, 34}}),
                           1}}),
                  55},
                 {splitter("compare_right", Qt::Vertical, {{scatter_, 55}, {history_, 45}}), 45}}),
       6);
  setFocusProxy(tests_);
  connect(tests_, &Table::picked, this, &ComparePage::show_test);
  connect(cases_, &Table::opened, this, [this](std::size_t index) {
    show_history(case_results_->comparison.tests[index].history);
  });
  connect(scatter_, &ScatterChart::picked, tests_, &Table::select);
  connect(history_, &HistoryChart::picked, this, [this](const StoredRun* run) {
    history_->mark(run);
    // The point may be a case's; the pane shows the test's run that holds it.
    run_->show_run(session_, find_run(*rows_[*tests_->current()].test->history, run->key),
                   std::nullopt);
    run_->prefer_output();
  });
  connect(run_, &RunPane::output_wanted, this, &Page::output_wanted);
  connect(&case_job_, &Job::failed, this, &Page::message);
  connect(&job_, &Job::failed, this,
          [this](const QString& why) { show_results({}, why.toStdString()); });
}

void ComparePage::forget() {
  show_results({}, "");
}

void ComparePage::load() {
  offer_sides();
  compare();
}

/// Until the user chooses, the sides are two values of the most telling facet.
void ComparePage::offer_sides() {
  FacetValues values;
  QStringList builds;
  for (const auto& [name, build] : session_->findings.builds) {
    builds.append(qt(name));
    for (const auto& [facet_name, value] : build.rule.facets) values[facet_name].insert(value);
    for (const auto& site : build.sites) values["site"].insert(site);
  }
  QStringList choices;
  for (const auto& [name, known] : values) {
    for (const auto& value : known) choices.append(qt(name + "=" + value));
  }
  QStringList texts{a_->currentText(), b_->currentText()};
  if (const auto sides = suggest_sides(values); sides && !sides_chosen_)
    texts = {qt(sides->first), qt(sides->second)};
  for (auto* side : {a_, b_}) {
    side->clear();
    side->addItems(choices + builds);
    side->setEditText(texts.takeFirst());
  }
}

void ComparePage::compare() {
  const auto a = a_->currentText().trimmed().toStdString();
  const auto b = b_->currentText().trimmed().toStdString();
  if (a.empty() || b.empty()) {
    job_.abandon();
    return show_results(
        {}, "Choose the two sides, such as cuda=8.0 and cuda=9.0, or before=DATE and since=DATE.");
  }
  // In a large project the old result goes first, as two at once would double the memory.
  constexpr std::size_t many_tests = 1000;
  if (rows_.size() > many_tests) show_results({}, "");
  notes_->setPlainText("Comparing…");
  job_.start(
      [session = session_, a, b](const Observer& observer) {
        Workspace workspace(session->options);
        return std::make_shared<const std::vector<ProjectComparison>>(
            overrun::compare(workspace, a, b, session->filter, observer));
      },
      [this](Results results) {
        Names notes;
        for (const auto& result : *results)
          notes.push_back(result.history.project + ": " + join(result.notes, "\n"));
        show_results(std::move(results), join(notes, "\n"));
      });
}

void ComparePage::show_results(Results results, const std::string& notes) {
  auto previous = std::exchange(results_, std::move(results));
  notes_->setPlainText(qt(notes));
  list();
  release_later(std::move(previous));
}

void ComparePage::list() {
  rows_.clear();
  std::vector<ScatterChart::Point> points;
  for (const auto& project :
       results_ ? std::span(*results_) : std::span<const ProjectComparison>()) {
    for (const auto& test : project.comparison.tests) {
      if (!search_.finds({test.history->test, project.history.project})) continue;
      if (const auto& times = test.times) {
        points.push_back(
            {rows_.size(), times->seconds_a, times->seconds_b, colour_of(test.verdict),
             times->a_timed_out || times->b_timed_out,
             fmt::format("{}\nA {}, B {}", test.history->test, seconds_text(times->seconds_a),
                         seconds_text(times->seconds_b))});
      }
      rows_.push_back({&project, &test});
    }
  }
  scatter_->show_points(std::move(points));
  tests_->show_rows(rows_.size(), [this](std::size_t index, int column) {
    return cell_of(*rows_[index].test, column);
  });
}

void ComparePage::show_test() {
  const auto current = tests_->current();
  scatter_->mark(current);
  show_history(current ? rows_[*current].test->history : nullptr);
  run_->show_run(session_, nullptr, std::nullopt);
  cases_->show_rows(0, {});
  if (current) Q_EMIT message(qt(evidence_text(*rows_[*current].test)));
  case_job_.start(
      [session = session_, results = results_,
       shown = current ? rows_[*current] : Row{}](const Observer&) {
        if (shown.test == nullptr) return std::make_shared<const CaseComparison>();
        Workspace workspace(session->options);
        return std::make_shared<const CaseComparison>(
            compare_cases(workspace, *shown.project, *shown.test->history));
      },
      [this](std::shared_ptr<const CaseComparison> cases) {
        case_results_ = std::move(cases);
        if (const auto row = tests_->current(); row && case_results_->cases.empty())
          Q_EMIT message(qt(trim(evidence_text(*rows_[*row].test) +
                                 " No stored output of this test holds cases.")));
        cases_->show_rows(case_results_->comparison.tests.size(),
                          [this](std::size_t index, int column) {
                            return cell_of(case_results_->comparison.tests[index], column);
                          });
      });
}

void ComparePage::show_history(const TestHistory* history) {
  if (history == nullptr) return history_->show_test({});
  const auto* project = rows_[*tests_->current()].project;
  HistoryChart::Content content{
      .test = history, .days = project->history.days, .label = [project](const Series& series) {
        return side_text(project->pairing, series);
      }};
  history_->show_test(std::move(content));
}

void ComparePage::ask_for_facet() {
  QStringList builds;
  for (const auto& [name, build] : session_->findings.builds)
    builds.insert(facet(build.rule.facets, "cuda") == unknown_version ? 0 : builds.size(),
                  qt(name));
  ask(this, "Set a facet that a name hides",
      {{"&Builds", builds},
       {"&Facet", {"cuda", "compiler", "mode", "backend", "arch", "gpu"}},
       {"&Value"}},
      [this](const Names& answers) {
        Q_EMIT change_wanted([answers](Workspace& workspace) {
          if (has(answers, "")) throw Error("a facet needs builds, a name and a value");
          workspace.set_facet(answers[0], answers[1], answers[2]);
          return "The facet is in " + workspace.policy_path().string();
        });
      });
}

}  // namespace overrun::ui
