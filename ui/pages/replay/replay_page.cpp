#include "pages/replay/replay_page.hpp"
#include <QLabel>
#include <QLineEdit>
#include <QSettings>
#include <QTabWidget>
#include "frameworks/case_vocabulary.hpp"
#include "pages/replay/kernel_pane.hpp"
#include "pages/replay/trace_pane.hpp"
#include "widgets/names.hpp"
#include "widgets/words.hpp"

namespace overrun::ui {

ReplayPage::ReplayPage(const Context& context)
    : Page(PageId::replay, context),
      subject_(title_label("replay_subject")),
      launcher_(new QLineEdit(QSettings().value("launcher").toString(), this)),
      tabs_(new QTabWidget(this)),
      kernel_(new KernelPane(launcher_, this)),
      trace_(new TracePane(launcher_, this)) {
  subject_->setText(tr("Choose a kernel, or press Replay on the Timeouts page"));
  launcher_->setObjectName("launcher");
  launcher_->setPlaceholderText("None; or srun --gpus=1, bsub -I, ssh HOST");
  tabs_->setObjectName("replay_tabs");
  tabs_->setAccessibleName("What to run");
  tabs_->addTab(kernel_, "Stand-&in kernel");
  tabs_->addTab(trace_, "&Trace the real test");
  set_content(
      column({{row({{subject_, 2}, {label_for("&Launcher", launcher_), 0}, {launcher_, 1}}), 0},
              {tabs_, 1}}),
      tabs_);
  connect(launcher_, &QLineEdit::editingFinished, this,
          [this] { QSettings().setValue("launcher", launcher_->text()); });
}

void ReplayPage::load() {
  kernel_->show_session(session_);
}

void ReplayPage::select(const Place& place) {
  if (place.test.empty() || std::exchange(shown_, place) == place) return;
  const bool has_stand_in =
      kernel_->show_subject({session_->view.project, place.build, place.test, place.item});
  const auto parts = split_case_name(place.item);
  const auto name = place.item.empty() ? qt(place.test) : CaseLabels({parts}).whole(parts);
  subject_->setText((has_stand_in ? tr("%1 in %2")
                                  : tr("No kernel stands in for %1, so trace the real test in %2"))
                        .arg(name, session_->short_build(place.build)));
  tabs_->setCurrentIndex(has_stand_in ? 0 : 1);

  const auto* advice = session_->advice_for(place.test, place.build);
  trace_->suggest(advice != nullptr ? advice->invocation.command : "", place.item);
}

}  // namespace overrun::ui
