#include "risks/risks_page.hpp"

#include "charts/history_chart.hpp"
#include "common/look.hpp"
#include "models/coverage_model.hpp"
#include "models/risk_model.hpp"
#include "risks/advice_pane.hpp"
#include "risks/patch_pane.hpp"
#include "risks/run_pane.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QShortcut>
#include <QSplitter>
#include <QTableView>

namespace overrun::ui {
namespace {

std::string headline_of(const Findings& findings, int rows, bool searching) {
  if (rows == 0 && searching) return "Nothing matches the search.";
  std::map<Level, std::size_t> counts;
  for (const auto* risk : findings.risks) ++counts[risk->level()];
  if (counts[Level::ok] == findings.risks.size())
    return fmt::format("None of {} is near its limit.", counted(findings.risks.size(), "test"));
  return fmt::format("{} timing out, {} to act on, {} to watch", counts[Level::timeout],
                     counts[Level::act], counts[Level::watch]);
}

QSplitter* splitter(Qt::Orientation orientation,
                    std::initializer_list<std::pair<QWidget*, int>> parts) {
  auto* result = new QSplitter(orientation);
  QList<int> sizes;
  for (const auto& [widget, share] : parts) {
    result->addWidget(widget);
    result->setStretchFactor(result->count() - 1, 1);
    sizes.append(share * 100);
  }
  result->setSizes(sizes);
  result->setChildrenCollapsible(false);
  return result;
}

}  // namespace

RisksPage::RisksPage(const Dialogs& dialogs, QWidget* parent)
    : QWidget(parent),
      search_(new QLineEdit(this)),
      show_all_(new QCheckBox("&All tests", this)),
      headline_(plain_label("headline", this)),
      model_(new RiskModel(this)),
      table_(new QTableView(this)),
      history_(new HistoryChart(this)),
      run_(new RunPane(this)),
      coverage_(new CoverageModel(this)),
      advice_(new AdvicePane(this)),
      patch_(new PatchPane(dialogs, this)) {
  lay_out();
  connect(search_, &QLineEdit::textChanged, this, &RisksPage::list_risks);
  connect(show_all_, &QCheckBox::toggled, this, &RisksPage::list_risks);
  connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, search_,
          qOverload<>(&QWidget::setFocus));
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& index) { select(model_->risk_at(index.row())); });
  connect(history_, &HistoryChart::picked, this, [this](const Sample* run) {
    if (const int row = model_->row_of(risk_->project, risk_->test, run->submission->build);
        row >= 0)
      table_->selectRow(row);
    pick(run);
  });
  connect(advice_, &AdvicePane::chosen, this, [this](const Change& change) {
    choices_[key_of(*risk_)] = change;
    show_choices();
  });
  connect(advice_, &AdvicePane::rule_wanted, this, [this](const std::string& name, CaseRule rule) {
    choices_.erase(key_of(*risk_));
    Q_EMIT rule_wanted(risk_->build, risk_->test, name, rule);
  });
  connect(patch_, &PatchPane::remedies_checked, advice_, &AdvicePane::offer);
  connect(patch_, &PatchPane::message, this, &RisksPage::message);
  connect(run_, &RunPane::output_wanted, this, &RisksPage::output_wanted);
}

void RisksPage::lay_out() {
  auto bold = font();
  bold.setBold(true);
  headline_->setFont(bold);
  search_->setObjectName("search");
  search_->setPlaceholderText("Search tests and builds");
  search_->setClearButtonEnabled(true);
  show_all_->setObjectName("show_all");
  table_->setObjectName("risks");
  table_->setAccessibleName("Tests ranked by risk");
  table_->setModel(model_);
  table_->setItemDelegate(new RiskDelegate(model_));
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setTextElideMode(Qt::ElideMiddle);
  table_->setIconSize({9, 9});
  table_->setWordWrap(false);
  table_->setShowGrid(false);
  table_->setTabKeyNavigation(false);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
  auto* header = table_->horizontalHeader();
  header->setHighlightSections(false);
  header->setSectionResizeMode(RiskModel::test, QHeaderView::Stretch);
  header->setSectionResizeMode(RiskModel::build, QHeaderView::Stretch);
  for (const auto& [column, digits] : {std::pair{RiskModel::level, 10},
                                       {RiskModel::nights, 14},
                                       {RiskModel::worst, 12},
                                       {RiskModel::action, 11}}) {
    header->resizeSection(column, digits * fontMetrics().horizontalAdvance('0'));
  }
  auto* grid = new QTableView(this);
  grid->setObjectName("coverage");
  grid->setModel(coverage_);
  grid->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  grid->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
  run_->add_tab(grid, "Co&verage");

  auto* list = new QWidget(this);
  auto* bar = new QHBoxLayout;
  bar->addWidget(headline_, 3);
  bar->addWidget(search_, 2);
  bar->addWidget(show_all_);
  auto* list_layout = new QVBoxLayout(list);
  list_layout->setContentsMargins(0, 0, 0, 0);
  list_layout->addLayout(bar);
  list_layout->addWidget(table_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(6, 4, 6, 0);
  layout->addWidget(splitter(
      Qt::Horizontal, {{splitter(Qt::Vertical, {{list, 36}, {history_, 34}, {run_, 30}}), 63},
                       {splitter(Qt::Vertical, {{advice_, 62}, {patch_, 38}}), 37}}));
  setFocusProxy(table_);
}

void RisksPage::show_session(SessionPtr session) {
  if (session_ && session_->is_sample != session->is_sample) {
    choices_.clear();
    selected_ = {};
  }
  // The panes point into the old session until they have been given the new one.
  const auto previous = std::exchange(session_, std::move(session));
  list_risks();
}

void RisksPage::list_risks() {
  if (!session_) return;
  model_->show(session_, search_->text(), show_all_->isChecked());
  headline_->setText(
      qt(headline_of(session_->findings, model_->rowCount(), !search_->text().isEmpty())));
  const auto [project, test, build] = selected_;
  const auto index = model_->index(std::max(model_->row_of(project, test, build), 0), 0);
  index.isValid() ? table_->setCurrentIndex(index) : select(nullptr);
}

void RisksPage::select(const Risk* risk) {
  risk_ = risk;
  const auto* advice = risk != nullptr ? session_->findings.advice_for(*risk) : nullptr;
  advice_->show_advice(advice, advice != nullptr ? change_for(*advice) : Change{});
  advice_->setVisible(risk != nullptr);
  show_choices();
  if (risk == nullptr) {
    history_->show_test(nullptr, "", {}, std::nullopt);
    return pick(nullptr);
  }
  const auto& history = session_->findings.survey_of(*risk).history;
  const auto& test = *std::ranges::lower_bound(history.tests, risk->test, {}, &TestHistory::test);
  history_->show_test(&test, risk->build, history.days, risk->limit.seconds);
  // The run that was picked before, else the latest timeout, else the latest run.
  const auto& runs = risk->worst().series->samples;
  const bool same = std::exchange(selected_, key_of(*risk)) == key_of(*risk);
  const auto timeout = std::ranges::find_if(runs.rbegin(), runs.rend(), &Sample::timed_out);
  const auto* shown =
      timeout != runs.rend() && risk->worst().timeouts > 0 ? &*timeout : &runs.back();
  for (const auto& series : test.series) {
    for (const auto& run : series.samples) shown = same && run.key == picked_ ? &run : shown;
  }
  pick(shown);
}

void RisksPage::pick(const Sample* run) {
  picked_ = run != nullptr ? std::optional(run->key) : std::nullopt;
  history_->mark(run);
  run_->show_run(session_, run, risk_ != nullptr ? risk_->limit.seconds : std::nullopt);
}

Change RisksPage::change_for(const Advice& advice) const {
  const auto choice = choices_.find(key_of(advice.risk));
  if (choice == choices_.end()) return advice.change;
  // The forecast is made anew, since more runs may have arrived.
  const auto& chosen = choice->second;
  if (chosen.action <= Action::disable) return advice.change_with(chosen.disable, chosen.enable);
  const auto* remedy = advice.remedy(chosen.action);
  return remedy != nullptr ? *remedy : advice.change;
}

void RisksPage::show_choices() {
  const auto& findings = session_->findings;
  std::vector<PatchItem> items;
  std::vector<Change> changes;
  for (const auto* risk : findings.risks) {
    const auto* advice = findings.advice_for(*risk);
    if (advice == nullptr) continue;
    if (auto change = change_for(*advice); change.is_edit())
      items.push_back({changes.emplace_back(std::move(change)), advice});
  }
  const auto* current = risk_ != nullptr ? findings.advice_for(*risk_) : nullptr;
  coverage_->show(current != nullptr
                      ? coverage_grid(findings.survey_of(*risk_).advice.at(risk_->test), changes)
                      : CoverageGrid{});
  patch_->show_patch(session_, std::move(items), current);
}

}  // namespace overrun::ui
