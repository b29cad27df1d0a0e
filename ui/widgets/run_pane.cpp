#include "widgets/run_pane.hpp"
#include <QDesktopServices>
#include <QEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTabWidget>
#include <QUrl>
#include "charts/cases_chart.hpp"
#include "report/timing_text.hpp"
#include "timing/runs.hpp"
#include "widgets/look.hpp"
#include "widgets/output_view.hpp"
#include "widgets/widgets.hpp"

namespace overrun::ui {
namespace {

std::string note_for(const RunView& view) {
  const auto& log = view.details.log;
  if (!view.output)
    return view.can_fetch ? "The output has not been fetched."
                          : "No output is stored for this run.";
  if (log && log->truncated) return std::string(truncation_hint);
  if (!log || log->cases.empty()) return "";
  const auto unseen = log->announced.value_or(0) - std::ssize(log->cases);
  if (unseen <= 0) return "";
  return counted(static_cast<std::size_t>(unseen), "more case") +
         " never started, so their time is unseen.";
}

std::string run_title(const StoredSubmission& submission, const StoredRun& run) {
  auto title =
      fmt::format("{} on {}: {}", day_text(submission.day), submission.site, name_of(run.status));
  if (run.seconds) title += " after " + seconds_text(*run.seconds);
  return title;
}

}  // namespace

RunPane::RunPane(QWidget* parent)
    : QWidget(parent),
      title_(plain_label("run_title", this)),
      note_(plain_label("run_note", this)),
      fetch_(button("fetch_output", "Fetch output", this, [this] { Q_EMIT output_wanted(key_); })),
      open_(button("open_run", "Open on server", this,
                   [this] { QDesktopServices::openUrl(QUrl::fromEncoded(url_.toUtf8())); })),
      tabs_(new QTabWidget(this)),
      chart_(new CasesChart(this)),
      output_(new OutputView(this)),
      find_(new QLineEdit(this)) {
  tabs_->setObjectName("run_tabs");
  tabs_->setAccessibleName("The run");
  find_->setObjectName("find_in_output");
  find_->setAccessibleName("Find in the output");
  find_->setPlaceholderText("Find in the output");
  find_->setToolTip("Return or F3: next. Shift+F3: previous.");
  tabs_->addTab(chart_, "&Cases");
  tabs_->addTab(output_, "O&utput");
  tabs_->setCornerWidget(find_);
  output_->installEventFilter(this);
  fill(this, column({{row({{title_, 1}, {fetch_, 0}, {open_, 0}}), 0}, {tabs_, 1}, {note_, 0}}));
  const auto search = [this](bool backwards, bool next) {
    prefer_output();
    output_->find(find_->text(), backwards, next);
  };
  connect(find_, &QLineEdit::textChanged, this, [search] { search(false, false); });
  connect(find_, &QLineEdit::returnPressed,
          add_action(this, "find_next", "Find next", Qt::Key_F3, [search] { search(false, true); }),
          &QAction::trigger);
  add_action(this, "find_previous", "Find previous", QKeySequence("Shift+F3"),
             [search] { search(true, true); });
  output_->addAction(add_action(this, "go_to_trouble", "Go to the cut or failed case",
                                QKeySequence("Ctrl+J"), [this] {
                                  prefer_output();
                                  output_->go_to(trouble_);
                                }));
  connect(output_, &OutputView::searched, this,
          [this](bool found) { say(found ? run_note_ : "The output does not hold that text."); });
  connect(&job_, &Job::failed, this, &RunPane::say);
  show_view({}, {}, {});
}

void RunPane::add_tab(QWidget* page, const QString& title) {
  tabs_->addTab(page, title);
}

void RunPane::prefer_output() {
  tabs_->setCurrentWidget(output_);
}

void RunPane::show_run(const SessionPtr& session, const StoredRun* run,
                       std::optional<double> limit) {
  // Copies, as the run's owner may be gone before the work is done.
  const auto shown = run != nullptr ? *run : StoredRun{};
  const auto submission = run != nullptr ? std::optional(*run->submission) : std::nullopt;
  job_.start(
      [session, submission, shown](const Observer&) {
        if (!submission) return RunView{};
        Workspace workspace(session->options);
        return view_run(workspace, *submission, shown.key, is_bad(shown));
      },
      [this, submission, shown, limit](const RunView& view) {
        title_->setText(submission ? qt(run_title(*submission, shown)) : "");
        title_->setToolTip(submission ? tooltip(submission->build) : "");
        run_note_ = submission ? qt(note_for(view)) : "";
        key_ = shown.key;
        show_view(view, shown.seconds, limit);
      });
}

void RunPane::show_view(const RunView& view, std::optional<double> seconds,
                        std::optional<double> limit) {
  url_ = qt(view.url);
  trouble_ = view.trouble;
  fetch_->setVisible(view.can_fetch);
  open_->setVisible(url_.startsWith("http"));
  say(run_note_);
  chart_->show_run(view.details.log.value_or(CaseLog{}), seconds, limit);
  output_->show_output(view.output);
  output_->go_to(trouble_);
  fetch_if_looked_at();
}

void RunPane::say(const QString& text) {
  note_->setText(text);
  note_->setVisible(!text.isEmpty());
}

/// Once for each run, so that a server that fails is not asked again and again.
void RunPane::fetch_if_looked_at() {
  if (output_->isVisible() && !fetch_->isHidden() && asked_for_.insert(key_).second)
    Q_EMIT output_wanted(key_);
}

bool RunPane::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::Show) fetch_if_looked_at();
  return QWidget::eventFilter(watched, event);
}

}  // namespace overrun::ui
