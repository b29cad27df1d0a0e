#include "main_window.hpp"

#include "common/look.hpp"
#include "risks/risks_page.hpp"
#include "sources/keychain.hpp"
#include "sources/sources_dialog.hpp"
#include "workspace/hindsight.hpp"
#include "workspace/sample.hpp"

#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QProgressBar>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>
#include <QVBoxLayout>

namespace overrun::ui {
namespace {

constexpr auto geometry_setting = "geometry";

Names follow_up_notes(Workspace& workspace) {
  Names notes;
  for (const auto& result : follow_ups(workspace, {})) {
    if (result.is_news()) notes.push_back(result.headline());
  }
  return notes;
}

}  // namespace

MainWindow::MainWindow(const WorkspaceOptions& options, Dialogs dialogs)
    : own_{options.cache, options.policy},
      shown_(options),
      dialogs_(std::move(dialogs)),
      address_(new QLineEdit(this)),
      days_(new QSpinBox(this)),
      banner_(plain_label("banner", this)),
      pages_(new QStackedWidget(this)),
      risks_(new RisksPage(dialogs_, this)),
      progress_(new QProgressBar(this)),
      cancel_(new QPushButton("Cancel", this)) {
  setWindowTitle("Overrun");
  setAcceptDrops(true);
  if (!restoreGeometry(QSettings().value(geometry_setting).toByteArray())) resize(1440, 900);
  auto* empty = plain_label("empty", this);
  empty->setAlignment(Qt::AlignCenter);
  empty->setText(
      "Nothing is loaded yet.\n\nPaste the address of a CDash or Jenkins page above,\n"
      "drop result files or a build folder here, or try the sample.");
  pages_->addWidget(empty);
  pages_->addWidget(risks_);
  banner_->setMargin(5);
  banner_->setAutoFillBackground(true);
  banner_->hide();
  setCentralWidget(new QWidget(this));
  auto* layout = new QVBoxLayout(centralWidget());
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(0);
  layout->addWidget(banner_);
  layout->addWidget(pages_, 1);
  add_tool_bar();
  add_status_bar();

  // Results show as they arrive, but an analysis is never cut short by the next arrival.
  arrival_.setSingleShot(true);
  arrival_.setInterval(400);
  connect(&arrival_, &QTimer::timeout, this,
          [this] { analyser_.is_running() ? arrival_.start() : refresh(); });
  connect(&loader_, &Job::stored, this, [this] {
    if (!arrival_.isActive()) arrival_.start();
  });
  for (const auto* job : {&loader_, &analyser_}) {
    connect(job, &Job::failed, this, [this](const QString& why) {
      problems_ = {why.toStdString()};
      show_banner();
    });
  }
  connect(risks_, &RisksPage::message, this,
          [this](const QString& text) { statusBar()->showMessage(text); });
  connect(risks_, &RisksPage::output_wanted, this, [this](const RunKey& key) {
    pull([key](Workspace& workspace, const SyncOptions& sync, const Observer& observer) {
      return fetch_output(workspace, key, sync, observer);
    });
  });
  connect(risks_, &RisksPage::rule_wanted, this,
          [this](const std::string& build, const std::string& test, const std::string& name,
                 CaseRule rule) {
            load(shown_, [=](Workspace& workspace, const Observer&) {
              workspace.set_case_rule(build, test, name, rule);
              return Outcome{"The rule is in " + workspace.policy_path().string()};
            });
          });
  show_sample(options.sample);
}

void MainWindow::add_tool_bar() {
  auto* bar = addToolBar("Data");
  bar->setMovable(false);
  bar->toggleViewAction()->setVisible(false);
  address_->setObjectName("address");
  address_->setAccessibleName("Address to sync");
  address_->setPlaceholderText(
      "Paste a CDash or Jenkins address; leave empty to sync the saved sources");
  address_->setClearButtonEnabled(true);
  days_->setRange(1, 365);
  days_->setValue(14);
  days_->setSuffix(" days");
  days_->setToolTip("How many days to pull, up to today or to the date in the address");
  bar->addWidget(address_);
  bar->addWidget(days_);
  const auto add = [&](const char* name, const QString& text, const QKeySequence& keys,
                       const std::function<void()>& act) {
    auto* action = bar->addAction(text, keys, this, act);
    action->setObjectName(name);
    return action;
  };
  connect(address_, &QLineEdit::returnPressed,
          add("sync", "Sync", QKeySequence::Refresh, [this] { sync(address_->text()); }),
          &QAction::trigger);
  add("sources", "Sources…", {}, [this] {
    auto* dialog = new SourcesDialog(own_, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
  });
  bar->addSeparator();
  add("open_files", "Open files…", QKeySequence::Open,
      [this] { import_paths(dialogs_.result_files(this)); });
  add("open_folder", "Open folder…", {}, [this] {
    if (const auto folder = dialogs_.folder(this, "Open a folder of test results");
        !folder.isEmpty())
      import_paths({folder});
  });
  bar->addSeparator();
  sample_ = add("sample", "Sample", {}, [this] { show_sample(sample_->isChecked()); });
  sample_->setCheckable(true);
}

void MainWindow::add_status_bar() {
  progress_->setMaximumWidth(320);
  cancel_->setObjectName("cancel");
  cancel_->setShortcut(Qt::Key_Escape);
  for (auto* widget : std::initializer_list<QWidget*>{progress_, cancel_}) {
    statusBar()->addPermanentWidget(widget);
    widget->hide();
    connect(&loader_, &Job::running_changed, widget, &QWidget::setVisible);
  }
  connect(cancel_, &QPushButton::clicked, &loader_, &Job::cancel);
  connect(&loader_, &Job::progressed, this, [this](const QString& phase, int done, int total) {
    progress_->setRange(0, total);
    progress_->setValue(done);
    progress_->setFormat(phase + ": %v of %m");
  });
}

void MainWindow::load(const WorkspaceOptions& options,
                      const std::function<Outcome(Workspace&, const Observer&)>& work) {
  if (loader_.is_running()) return statusBar()->showMessage("Still busy: wait, or press Cancel.");
  shown_ = options;
  sample_->setChecked(options.sample);
  problems_.clear();
  progress_->setRange(0, 0);
  statusBar()->clearMessage();
  loader_.start(
      [options, work](const Observer& observer) {
        Workspace workspace(options.sample ? load_sample(options, {.progress = observer.progress})
                                           : options);
        return work(workspace, observer);
      },
      [this](const Outcome& outcome) {
        problems_ = outcome.failures;
        statusBar()->showMessage(qt(outcome.summary + " " + join(outcome.notes, " ")));
        refresh();
      });
}

void MainWindow::show_sample(bool sample) {
  sample_->setChecked(shown_.sample);
  load({own_.cache, own_.policy, sample}, [](Workspace&, const Observer&) { return Outcome{}; });
}

void MainWindow::import_paths(const QStringList& paths) {
  std::vector<Path> files;
  for (const auto& path : paths) files.emplace_back(path.toStdString());
  if (files.empty()) return;
  load(own_, [files](Workspace& workspace, const Observer& observer) {
    const auto report = workspace.import(files, {}, observer);
    return Outcome{report.summary(), report.notes, report.failures};
  });
  if (session_is_sample_) refresh();
}

void MainWindow::pull(
    const std::function<PullReport(Workspace&, const SyncOptions&, const Observer&)>& work) {
  keychain::read_all(this, [this, work](const keychain::Tokens& tokens) {
    load(own_, [work, options = SyncOptions{.days = {days_->value()}, .tokens = tokens}](
                   Workspace& workspace, const Observer& observer) {
      const auto report = work(workspace, options, observer);
      return Outcome{report.summary(), report.notes, report.failures};
    });
    if (session_is_sample_) refresh();
  });
}

void MainWindow::sync(const QString& address) {
  pull([url = address.trimmed().toStdString()](Workspace& workspace, const SyncOptions& options,
                                               const Observer& observer) {
    return url.empty() ? sync_all(workspace, options, observer)
                       : sync_source(workspace, {.url = url}, options, observer);
  });
}

void MainWindow::refresh() {
  arrival_.stop();
  analyser_.start(
      [options = shown_](const Observer& observer) {
        Workspace workspace(options);
        auto session = std::make_shared<Session>(
            Session{options, overrun::find(workspace, {}, std::nullopt, observer),
                    workspace.is_sample(), default_checkout(workspace)});
        return std::pair(SessionPtr(std::move(session)), follow_up_notes(workspace));
      },
      [this](std::pair<SessionPtr, Names> result) {
        const auto& session = result.first;
        const auto& findings = session->findings;
        session_is_sample_ = session->is_sample;
        notes_ = session->is_sample ? Names{std::string(sample_notice)} : Names{};
        notes_.insert(notes_.end(), result.second.begin(), result.second.end());
        notes_.insert(notes_.end(), findings.notes.begin(), findings.notes.end());
        show_banner();
        Names projects;
        for (const auto& survey : findings.surveys)
          projects.push_back(survey.history.project + " to " + day_text(survey.history.days.last));
        setWindowTitle(qt(projects.empty()
                              ? "Overrun"
                              : shortened(join(projects, ", "), 100) +
                                    (session->is_sample ? " (sample)" : "") + " — Overrun"));
        const bool was_empty = pages_->currentIndex() == 0;
        pages_->setCurrentIndex(findings.surveys.empty() ? 0 : 1);
        risks_->show_session(session);
        if (was_empty)
          (findings.surveys.empty() ? static_cast<QWidget*>(address_) : risks_)->setFocus();
      });
}

void MainWindow::show_banner() {
  constexpr std::size_t most_lines = 3;
  auto lines = problems_;
  lines.insert(lines.end(), notes_.begin(), notes_.end());
  banner_->setToolTip(tooltip(join(lines, "\n")));
  if (lines.size() > most_lines) {
    lines[most_lines - 1] +=
        fmt::format(" ({} more: point here to read them)", lines.size() - most_lines);
    lines.resize(most_lines);
  }
  auto colours = palette();
  colours.setColor(QPalette::Window, faded(problems_.empty() ? sky : vermilion, 55));
  banner_->setPalette(colours);
  banner_->setText(qt(join(lines, "\n")));
  banner_->setVisible(!lines.empty());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (event->mimeData()->hasUrls()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  QStringList files;
  for (const auto& url : event->mimeData()->urls()) {
    // A dropped link waits in the field: nothing is fetched until the user says so.
    url.isLocalFile() ? files.append(url.toLocalFile())
                      : address_->setText(url.toString(QUrl::FullyEncoded));
  }
  import_paths(files);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  QSettings().setValue(geometry_setting, saveGeometry());
  QMainWindow::closeEvent(event);
}

}  // namespace overrun::ui
