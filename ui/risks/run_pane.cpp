#include "risks/run_pane.hpp"

#include "charts/cases_chart.hpp"
#include "common/look.hpp"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabWidget>
#include <QUrl>

namespace overrun::ui {
namespace {

std::string note_for(const RunView& view) {
  const auto& log = view.details.log;
  if (!view.output)
    return view.can_fetch ? "The output has not been fetched."
                          : "No output is stored for this run.";
  if (log && log->truncated) return std::string(truncation_hint);
  if (!log || log->cases.empty()) return "The output names no gtest or Teuchos case.";
  const auto unseen = log->announced.value_or(0) - std::ssize(log->cases);
  return unseen > 0 ? counted(static_cast<std::size_t>(unseen), "more case") +
                          " never started, so their time is unseen."
                    : "";
}

/// A text widget stalls on much more than this, and the end is where a run goes wrong.
QString displayable(const std::string& output) {
  constexpr std::size_t half = 200'000;
  if (output.size() <= 2 * half) return qt(output);
  return qt(output.substr(0, half) +
            fmt::format("\n\n[{} bytes are not shown here]\n\n", output.size() - 2 * half) +
            output.substr(output.size() - half));
}

}  // namespace

RunPane::RunPane(QWidget* parent)
    : QWidget(parent),
      title_(plain_label("run_title", this)),
      note_(plain_label("run_note", this)),
      fetch_(new QPushButton("Fetch output", this)),
      open_(new QPushButton("Open on server", this)),
      tabs_(new QTabWidget(this)),
      chart_(new CasesChart(this)),
      output_(new QPlainTextEdit(this)) {
  fetch_->setObjectName("fetch_output");
  tabs_->setObjectName("run_tabs");
  output_->setObjectName("output");
  output_->setReadOnly(true);
  output_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  tabs_->addTab(chart_, "&Cases");
  tabs_->addTab(output_, "O&utput");
  auto* heading = new QHBoxLayout;
  heading->addWidget(title_, 1);
  heading->addWidget(fetch_);
  heading->addWidget(open_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 4, 0, 0);
  layout->addLayout(heading);
  layout->addWidget(tabs_, 1);
  layout->addWidget(note_);
  connect(fetch_, &QPushButton::clicked, this, [this] { Q_EMIT output_wanted(key_); });
  connect(open_, &QPushButton::clicked, this,
          [this] { QDesktopServices::openUrl(QUrl::fromEncoded(url_.toUtf8())); });
  connect(&job_, &Job::failed, note_, &QLabel::setText);
}

void RunPane::add_tab(QWidget* page, const QString& title) {
  tabs_->addTab(page, title);
}

void RunPane::show_run(const SessionPtr& session, const Sample* run, std::optional<double> limit) {
  job_.start(
      [session, run](const Observer&) {
        if (run == nullptr) return RunView{};
        Workspace workspace(session->options);
        return view_run(workspace, *run->submission, run->key);
      },
      [this, session, run, limit](const RunView& view) {
        show_view(run != nullptr ? *run : Sample{}, view, limit);
      });
}

void RunPane::show_view(const Sample& run, const RunView& view, std::optional<double> limit) {
  const auto* submission = run.submission;
  title_->setText(submission == nullptr
                      ? ""
                      : qt(fmt::format("{} on {}: {}{}", day_text(run.day()), submission->site,
                                       name_of(run.status),
                                       run.seconds ? " after " + seconds_text(*run.seconds) : "")));
  note_->setText(submission == nullptr ? "" : qt(note_for(view)));
  key_ = run.key;
  url_ = qt(view.details.url);
  fetch_->setVisible(view.can_fetch);
  open_->setVisible(url_.startsWith("http"));
  chart_->show_run(view.details.log.value_or(CaseLog{}), run.seconds, limit);
  output_->setPlainText(displayable(view.output.value_or("")));
  if (run.status != Status::passed) output_->moveCursor(QTextCursor::End);
}

}  // namespace overrun::ui
