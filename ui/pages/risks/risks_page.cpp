#include "pages/risks/risks_page.hpp"
#include "widgets/table.hpp"

#include "charts/history_chart.hpp"
#include "pages/risks/advice_pane.hpp"
#include "pages/risks/coverage_model.hpp"
#include "pages/risks/patch_pane.hpp"
#include "pages/risks/risk_model.hpp"
#include "widgets/look.hpp"
#include "widgets/run_pane.hpp"
#include "workspace/patching.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QSplitter>
#include <QTableView>

namespace overrun::ui {
namespace {

std::string headline_of(const Findings& findings, int rows, bool searching) {
  if (rows == 0 && searching) return "Nothing matches the search.";

  std::map<Level, std::size_t> counts;
  for (const auto* risk : findings.risks) ++counts[risk->level()];
  if (counts[Level::ok] == findings.risks.size()) return "No selected test is near its limit.";
  return fmt::format("{} timing out, {} to act on, {} to watch", counts[Level::timeout],
                     counts[Level::act], counts[Level::watch]);
}

}  // namespace

RisksPage::RisksPage(QWidget* parent)
    : Page(parent),
      show_all_(new QCheckBox("&All tests", this)),
      headline_(heading("headline", this)),
      model_(new RiskModel(this)),
      table_(new QTableView(this)),
      history_(new HistoryChart("history", this)),
      run_(new RunPane(this)),
      coverage_(new CoverageModel(this)),
      advice_(new AdvicePane(this)),
      patch_(new PatchPane(this)) {
  lay_out();
  connect(show_all_, &QCheckBox::toggled, this, &RisksPage::all_tests_wanted);
  connect(model_, &QAbstractItemModel::modelReset, this, &RisksPage::select_again);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& index) { select(model_->risk_at(index.row())); });
  connect(history_, &HistoryChart::picked, this, [this](const StoredRun* run) {
    if (const int row = model_->row_of(risk_->project, risk_->test, run->submission->build);
        row >= 0)
      table_->selectRow(row);
    pick(run);
  });
  connect(advice_, &AdvicePane::chosen, this, [this](const Change& change) {
    choices_.changes[TestInBuild::of(*risk_)] = change;
    // "As advised" goes on following the advice.
    if (change.remedy == session_->findings.advice_for(*risk_)->change.remedy)
      choices_.changes.erase(TestInBuild::of(*risk_));
    show_choices();
  });
  connect(advice_, &AdvicePane::rule_wanted, this, [this](const std::string& name, CaseRule rule) {
    choices_.changes.erase(TestInBuild::of(*risk_));
    Q_EMIT change_wanted(
        [build = risk_->build, test = risk_->test, name, rule](Workspace& workspace) {
          workspace.set_case_rule(build, test, name, rule);
          return "The rule is in " + workspace.policy_path().string();
        });
  });
  connect(advice_, &AdvicePane::replay_wanted, this, [this](const std::string& name) {
    Q_EMIT page_wanted("replay", {risk_->project, risk_->test, risk_->build, name});
  });
  connect(advice_, &AdvicePane::history_wanted, this, [this](const std::string& name) {
    Q_EMIT page_wanted("explore", {risk_->project, risk_->test, risk_->build, name});
  });
  connect(patch_, &PatchPane::remedies_checked, advice_, &AdvicePane::offer);
  connect(patch_, &PatchPane::target_changed, this, [this] {
    Q_EMIT change_wanted(
        [](Workspace&) { return std::string("The advice now fits this checkout and style."); });
  });
  connect(&steps_job_, &Job::failed, this, &RisksPage::message);
  connect(patch_, &PatchPane::message, this, &RisksPage::message);
  connect(run_, &RunPane::output_wanted, this, &RisksPage::output_wanted);
}

void RisksPage::lay_out() {
  show_all_->setObjectName("show_all");
  table_->setModel(model_);
  style_table(table_, "risks", "Tests ranked by risk");
  table_->setItemDelegate(new RiskDelegate(model_));
  enable_sorting(table_);
  auto* header = table_->horizontalHeader();

  header->setSectionResizeMode(RiskModel::test, QHeaderView::Stretch);
  header->setSectionResizeMode(RiskModel::build, QHeaderView::Stretch);
  for (const auto& [column, digits] : {std::pair{RiskModel::level, 10},
                                       {RiskModel::nights, 14},
                                       {RiskModel::worst, 12},
                                       {RiskModel::action, 11}}) {
    header->resizeSection(column, digits * fontMetrics().horizontalAdvance('0'));
  }
  auto* grid = new QTableView(this);
  grid->setModel(coverage_);
  style_table(grid, "coverage", "Cases of each family in each build");
  grid->verticalHeader()->show();
  grid->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  grid->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
  run_->add_tab(grid, "Covera&ge");

  auto* ranking = column({{row({{headline_, 1}, {show_all_, 0}}), 0}, {table_, 1}});
  fill(this,
       splitter(
           "risks", Qt::Horizontal,
           {{splitter("risks_left", Qt::Vertical, {{ranking, 36}, {history_, 32}, {run_, 32}}), 63},
            {splitter("risks_right", Qt::Vertical, {{advice_, 62}, {patch_, 38}}), 37}}),
       6);
  setFocusProxy(table_);
}

void RisksPage::load() {
  if (std::exchange(cache_, session_->cache) != session_->cache) {
    choices_ = {};
    selected_ = {};
  }
  risk_ = nullptr;
  list();
}

void RisksPage::list() {
  if (const auto focus = std::exchange(focus_, std::nullopt)) {
    selected_ = {focus->project, focus->test, focus->build};
    picked_.reset();
  }
  model_->show(session_, search_, show_all_->isChecked());
  headline_->setText(qt(headline_of(session_->findings, model_->rowCount(), !search_.empty())));
}

void RisksPage::select_again() {
  const auto [project, test, build] = selected_;
  const auto index = model_->index(std::max(model_->row_of(project, test, build), 0),
                                   std::max(table_->horizontalHeader()->sortIndicatorSection(), 0));
  if (index.isValid()) {
    table_->setCurrentIndex(index);
  } else {
    select(nullptr);
  }
}

void RisksPage::select(const Risk* risk) {
  if (std::exchange(risk_, risk) == risk && risk != nullptr) return;
  const auto* advice = risk != nullptr ? session_->findings.advice_for(*risk) : nullptr;
  advice_->show_advice(
      advice, advice != nullptr ? choices_.change_for(*advice).value_or(advice->change) : Change{});
  advice_->setVisible(risk != nullptr);
  show_choices();
  if (risk == nullptr) {
    history_->show_test({});
    return pick(nullptr);
  }
  const auto& history = session_->findings.survey_of(*risk).history;
  const auto& test = *std::ranges::lower_bound(history.tests, risk->test, {}, &TestHistory::test);
  history_->show_test({&test, risk->build, history.days_with(test), risk->limit.seconds});
  steps_job_.start(
      [session = session_, &test, risk](const Observer&) {
        Workspace workspace(session->options);
        return step_marks(workspace, test, risk->build);
      },
      [this, risk](std::vector<StepMark> steps) {
        if (risk == risk_) history_->show_steps(std::move(steps));
      });
  // The run that was picked before, else the latest timeout, else the latest run.
  const auto& runs = risk->worst().series->runs;
  const bool same = std::exchange(selected_, TestInBuild::of(*risk)) == TestInBuild::of(*risk);
  const auto timeout = std::ranges::find_if(runs.rbegin(), runs.rend(), &StoredRun::timed_out);
  const auto* shown =
      timeout != runs.rend() && risk->worst().timeouts > 0 ? &*timeout : &runs.back();
  const auto* picked = same && picked_ ? find_run(test, *picked_) : nullptr;
  pick(picked != nullptr ? picked : shown);
}

void RisksPage::pick(const StoredRun* run) {
  picked_ = run != nullptr ? std::optional(run->key) : std::nullopt;
  history_->mark(run);
  run_->show_run(session_, run, risk_ != nullptr ? risk_->limit.seconds : std::nullopt);
}

void RisksPage::show_choices() {
  const auto& findings = session_->findings;
  std::vector<Change> changes;
  for (const auto& item : plan_patch(findings, choices_).items) changes.push_back(item.change);
  const auto* current = risk_ != nullptr ? findings.advice_for(*risk_) : nullptr;
  coverage_->show(current != nullptr ? findings.coverage(*current, changes) : CoverageGrid{});
  patch_->show_patch(session_, choices_, current);
}

}  // namespace overrun::ui
