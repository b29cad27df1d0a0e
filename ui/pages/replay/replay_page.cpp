#include "pages/replay/replay_page.hpp"
#include <QLabel>
#include <QLineEdit>
#include <QSettings>
#include <QTabWidget>
#include "frameworks/case_vocabulary.hpp"
#include "pages/replay/kernel_pane.hpp"
#include "pages/replay/trace_pane.hpp"
#include "widgets/look.hpp"
#include "widgets/names.hpp"

namespace overrun::ui {

ReplayPage::ReplayPage(QWidget* parent)
    : Page(parent),
      subject_(heading("replay_subject", this)),
      launcher_(new QLineEdit(QSettings().value("launcher").toString(), this)),
      tabs_(new QTabWidget(this)),
      kernel_(new KernelPane(launcher_, this)),
      trace_(new TracePane(launcher_, this)) {
  subject_->setText("Choose a kernel, or press Replay beside a slow case on the Risks page.");
  launcher_->setObjectName("launcher");
  launcher_->setPlaceholderText("None; or srun --gpus=1, bsub -I, ssh HOST");
  tabs_->setObjectName("replay_tabs");
  tabs_->setAccessibleName("What to run");
  tabs_->addTab(kernel_, "Stand-&in kernel");
  tabs_->addTab(trace_, "&Trace the real test");
  fill(this,
       column({{row({{subject_, 2}, {label_for("&Launcher", launcher_), 0}, {launcher_, 1}}), 0},
               {tabs_, 1}}),
       6);
  setFocusProxy(kernel_);
  connect(launcher_, &QLineEdit::editingFinished, this,
          [this] { QSettings().setValue("launcher", launcher_->text()); });
}

void ReplayPage::load() {
  kernel_->show_session(session_);
  list();
}

void ReplayPage::list() {
  const auto focus = std::exchange(focus_, std::nullopt);
  if (!focus) return;
  const bool has_stand_in =
      kernel_->show_subject({focus->project, focus->build, focus->test, focus->case_name});
  subject_->setText(
      qt((focus->case_name.empty() ? focus->test : short_case(split_case_name(focus->case_name))) +
         " in " + focus->build +
         (has_stand_in ? "" : ". No kernel stands in for it, so trace the real test.")));
  tabs_->setCurrentIndex(has_stand_in ? 0 : 1);
  setFocusProxy(tabs_->currentWidget());
  const auto* advice = session_->findings.advice_for(focus->project, focus->test, focus->build);
  trace_->suggest(advice != nullptr ? advice->invocation.command : "", focus->case_name);
}

}  // namespace overrun::ui
