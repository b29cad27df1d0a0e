#include "pages/replay/replay_page.hpp"

#include "pages/parts/local_folder.hpp"
#include "pages/replay/kernel_pane.hpp"
#include "pages/replay/measure_pane.hpp"
#include "pages/replay/trace_pane.hpp"
#include "widgets/cards.hpp"

#include <QLineEdit>
#include <QStackedWidget>

namespace overrun::ui {

ReplayPage::ReplayPage(const Context& context)
    : Page(PageId::replay, context),
      launcher_(new QLineEdit(saved_launcher(), this)),
      tabs_(new Chips({{"show_your_test", tr("&Your test")},
                       {"show_benchmarks", tr("&Micro-benchmarks")},
                       {"show_any_command", tr("Any comman&d")}})),
      panes_(new QStackedWidget(this)),
      measure_(new MeasurePane(context)),
      kernel_(new KernelPane(launcher_, this)),
      trace_(new TracePane(launcher_, this)) {
  launcher_->setObjectName("launcher");
  launcher_->setAccessibleName(tr("Launcher"));
  launcher_->setPlaceholderText(tr("Launcher, such as srun --gpus=1"));
  launcher_->setMaximumWidth(
      launcher_->fontMetrics().horizontalAdvance(launcher_->placeholderText()) + 6 * gap);
  for (auto* pane : std::initializer_list<QWidget*>{measure_, kernel_, trace_})
    panes_->addWidget(pane);
  set_content(
      column({{row({{tabs_, 0}, {nullptr, 1}, {launcher_, 4}, {measure_->controls(), 0}}), 0},
              {panes_, 1}}),
      measure_->first_focus());

  connect(launcher_, &QLineEdit::textChanged, this, save_launcher);
  connect(tabs_, &Chips::changed, this, [this](int index) {
    panes_->setCurrentIndex(index);
    measure_->controls()->setVisible(panes_->currentWidget() == measure_);
  });
  connect(measure_, &MeasurePane::benchmark_wanted, this, [this](const Place& place) {
    suggest_case(place);
    tabs_->chip(panes_->indexOf(kernel_))->setChecked(true);
  });
}

void ReplayPage::load() {
  measure_->show_session(session_);
  kernel_->show_session(session_);
}

void ReplayPage::select(const Place& place) {
  if (place.test.empty() || std::exchange(shown_, place) == place) return;
  measure_->show_place(place);
  suggest_case(place);
  tabs_->chip(panes_->indexOf(measure_))->setChecked(true);
}

void ReplayPage::suggest_case(const Place& place) {
  kernel_->show_subject({session_->view.project, place.build, place.test, place.item});
  const auto* advice = session_->advice_for(place.test, place.build);
  trace_->suggest(advice != nullptr ? advice->invocation.command : "", place.item);
}

}  // namespace overrun::ui
