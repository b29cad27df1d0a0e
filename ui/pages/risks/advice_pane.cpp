#include "pages/risks/advice_pane.hpp"
#include "widgets/names.hpp"
#include "widgets/table.hpp"
#include "widgets/widgets.hpp"

#include "advice/coverage.hpp"
#include "pages/risks/case_model.hpp"
#include "report/advice_text.hpp"
#include "timing/forecast/forecast.hpp"
#include "widgets/look.hpp"

#include <QAction>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTableView>
#include <QVBoxLayout>

namespace overrun::ui {
namespace {

/// The table beside it gives the cases' full names in its tooltips.
std::string readable_reason(const Advice& advice) {
  auto reason = reason_text(
      advice, [&](const std::string& name) { return short_case(advice.parts_of(name)); });
  if (!advice.times_out_with.empty())
    reason += "\nOn the same nights: " + join(advice.times_out_with, ", ");
  return reason;
}

QColor outlook_colour(Outlook outlook) {
  if (outlook == Outlook::likely) return vermilion;
  return outlook == Outlook::unlikely ? green : orange;
}

}  // namespace

AdvicePane::AdvicePane(QWidget* parent)
    : QWidget(parent),
      title_(plain_label("advice_title", this)),
      reason_(new QPlainTextEdit(this)),
      remedies_(new QComboBox(this)),
      cases_(new CaseModel(this)),
      table_(new QTableView(this)),
      forecast_(plain_label("forecast", this)) {
  auto bold = font();
  bold.setBold(true);
  title_->setFont(bold);
  forecast_->setMargin(6);
  forecast_->setAutoFillBackground(true);
  reason_->setObjectName("reason");
  reason_->setAccessibleName("Why");
  reason_->setReadOnly(true);
  reason_->setMinimumHeight(40);
  reason_->setTabChangesFocus(true);
  remedies_->setObjectName("remedies");
  remedies_->setAccessibleName("Remedy");

  table_->setToolTip("Right-click a case to protect, force or replay it");
  table_->setModel(cases_);
  style_table(table_, "ticks", "Cases to disable");
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
  table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  table_->horizontalHeader()->setSectionResizeMode(CaseModel::name, QHeaderView::Stretch);
  auto* replay =
      add_action(table_, "replay_this", "Replay this case", QKeySequence("Ctrl+P"), [this] {
        if (const auto* estimate = cases_->case_at(std::max(table_->currentIndex().row(), 0)))
          Q_EMIT replay_wanted(estimate->name);
      });
  add_action(table_, "case_history", "Show this case's history", QKeySequence("Ctrl+H"), [this] {
    if (const auto* estimate = cases_->case_at(std::max(table_->currentIndex().row(), 0)))
      Q_EMIT history_wanted(estimate->name);
  });
  for (const auto& entry :
       {std::tuple{"protect", "Protect: never disable this case", CaseRule::protect},
        {"force", "Force: always disable this case", CaseRule::force},
        {"no_rule", "Neither", CaseRule::none}}) {
    auto* action = new QAction(std::get<1>(entry), table_);
    action->setObjectName(std::get<0>(entry));
    table_->addAction(action);
    connect(action, &QAction::triggered, this, [this, rule = std::get<2>(entry)] {
      if (const auto* estimate = cases_->case_at(table_->currentIndex().row()))
        Q_EMIT rule_wanted(estimate->name, rule);
    });
  }
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(title_);
  layout->addWidget(reason_, 3);
  layout->addWidget(
      row({{remedies_, 1},
           {button("replay_slow_case", "Replay", this, [replay] { replay->trigger(); }), 0}}));
  layout->addWidget(table_, 5);
  layout->addWidget(forecast_);
  connect(cases_, &CaseModel::ticked, this, &AdvicePane::choose);
  connect(remedies_, &QComboBox::activated, this, [this](int index) {
    if (index >= std::ssize(offers_)) return;
    const auto change = offers_[static_cast<std::size_t>(index)].change;
    cases_->show(advice_, change);
    choose(change);
  });
}

void AdvicePane::show_advice(const Advice* advice, const Change& change) {
  advice_ = advice;
  change_ = change;
  title_->setText(advice == nullptr
                      ? ""
                      : qt(fmt::format("{} — cause: {}", advice->risk.test,
                                       replace_all(name_of(advice->cause), "_", " "))));
  if (advice != nullptr && advice->risk.level() == Level::ok)
    title_->setText(qt(advice->risk.test));
  reason_->setPlainText(advice == nullptr ? "This test is far from its limit, and needs no advice."
                                          : qt(readable_reason(*advice)));
  cases_->show(advice, change);
  table_->setVisible(cases_->rowCount() > 0);
  offer(advice, advice == nullptr ? Advice() : *advice);
  show_forecast();
}

void AdvicePane::offer(const Advice* advice, const Advice& checked) {
  if (advice != advice_) return;
  offers_.clear();
  if (advice != nullptr) {
    offers_.push_back({advice->change, "As advised"});
    for (const auto* other : checked.alternatives())
      offers_.push_back({other->change, offer_text(*other, checked)});
    if (advice->change.is_edit())
      offers_.push_back({advice->change_with({}, {}), "Leave this test out of the patch"});
  }
  list_remedies();
}

void AdvicePane::list_remedies() {
  remedies_->clear();
  int current = -1;
  for (const auto& [change, summary] : offers_) {
    const bool is_current = change.remedy == change_.remedy;
    if (is_current && current < 0) current = remedies_->count();
    remedies_->addItem(qt((remedies_->count() == 0 ? "Advised: " : "Or: ") + change_title(change)));
    remedies_->setItemData(remedies_->count() - 1, tooltip(summary), Qt::ToolTipRole);
  }
  if (current < 0) remedies_->addItem(qt("Your choice: " + change_title(change_)));
  remedies_->setCurrentIndex(current < 0 ? remedies_->count() - 1 : current);
  remedies_->setVisible(advice_ != nullptr);
}

void AdvicePane::choose(const Change& change) {
  change_ = change;
  list_remedies();
  show_forecast();
  Q_EMIT chosen(change_);
}

void AdvicePane::show_forecast() {
  forecast_->setVisible(advice_ != nullptr);
  if (advice_ == nullptr) return;
  forecast_->setText(qt(outlook_text(*advice_, change_)));
  tint(forecast_, outlook_colour(advice_->is_unverified() ? Outlook::possible
                                                          : advice_->outlook_after(change_)));
}

}  // namespace overrun::ui
