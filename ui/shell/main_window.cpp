#include "shell/main_window.hpp"
#include "widgets/widgets.hpp"

#include "shell/filter_bar.hpp"
#include "shell/keychain.hpp"
#include "shell/start_page.hpp"
#include "widgets/look.hpp"
#include "workspace/sample.hpp"

#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QProgressBar>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QSpinBox>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabWidget>
#include <QToolBar>
#include <QVBoxLayout>

namespace overrun::ui {
namespace {

constexpr auto geometry_setting = "geometry";

std::string window_title(const Session& session) {
  const auto& surveys = session.findings.surveys;
  if (surveys.empty()) return "Overrun";
  const auto& history = surveys.front().history;
  auto title = counted(surveys.size(), "project");
  if (surveys.size() == 1) title = history.project + " to " + day_text(history.days.last);
  if (session.is_sample) title += " (sample)";
  return title + " — Overrun";
}

}  // namespace

MainWindow::MainWindow(const WorkspaceOptions& options)
    : own_{options.cache, options.policy},
      shown_(options),
      address_(new QLineEdit(this)),
      days_(new QSpinBox(this)),
      filter_(new FilterBar(this)),
      banner_(plain_label("banner", this)),
      stack_(new QStackedWidget(this)),
      start_(new StartPage(this)),
      tabs_(new QTabWidget(this)),
      nothing_(heading("nothing_selected", this)),
      progress_(new QProgressBar(this)),
      cancel_(new QPushButton("Cancel", this)) {
  setWindowTitle("Overrun");
  setAcceptDrops(true);
  if (!restoreGeometry(QSettings().value(geometry_setting).toByteArray()))
    resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
  stack_->addWidget(new QWidget);  // until it is known whether the cache is empty
  stack_->addWidget(start_);
  stack_->addWidget(tabs_);
  nothing_->setAlignment(Qt::AlignCenter);
  nothing_->setText("The filter selects no results. Change it, or go back with Alt+Left.");
  stack_->addWidget(nothing_);
  banner_->setMargin(4);
  banner_->hide();
  setCentralWidget(column({{banner_, 0}, {stack_, 1}}));
  add_pages();
  add_file_menu();
  add_view_menu();
  add_tool_bar();
  add_status_bar();
  connect(start_, &StartPage::address_given, this, &MainWindow::sync);
  connect(start_, &StartPage::sample_wanted, this, [this] { show_sample(true); });
  repeat_.setObjectName("repeat_timer");
  loader_.setObjectName("loader");
  connect(&repeat_, &QTimer::timeout, this, [this] {
    if (!loader_.is_running() && !shown_.sample) sync("");
  });

  // Results show as they arrive, but an analysis is never cut short by the next arrival.
  arrival_.setSingleShot(true);
  arrival_.setInterval(400);
  connect(&arrival_, &QTimer::timeout, this,
          [this] { analyser_.is_running() ? arrival_.start() : refresh(); });
  connect(&loader_, &Job::stored, this, [this] {
    if (!arrival_.isActive()) arrival_.start();
  });
  for (const auto* job : {&loader_, &editor_, &analyser_}) {
    connect(job, &Job::failed, this, [this](const QString& why) {
      problems_ = {why.toStdString()};
      if (!session_) stack_->setCurrentWidget(start_);
      show_banner();
    });
  }
  show_sample(options.sample);
}

void MainWindow::show_page(const QString& name, const Focus& focus) {
  auto* page = findChild<Page*>(name + "_page");
  if (!focus.build.empty()) page->show_focus(focus);
  tabs_->setCurrentWidget(page);
  page->setFocus();
}

void MainWindow::change(const std::function<std::string(Workspace&)>& work) {
  if (editor_.is_running())
    return statusBar()->showMessage("The last change is still being saved; try again.");
  editor_.start(
      [options = shown_, work](const Observer&) {
        Workspace workspace(options);
        return work(workspace);
      },
      [this](const std::string& summary) {
        problems_.clear();
        statusBar()->showMessage(qt(summary));
        refresh();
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
  if (session_ && session_->is_sample) refresh();
}

void MainWindow::pull(
    const std::function<PullReport(Workspace&, const SyncOptions&, const Observer&)>& work) {
  keychain::read_all(this, [this, work](const keychain::Tokens& tokens) {
    load(own_, [work, options = SyncOptions{.days = {days_->value()}, .tokens = tokens}](
                   Workspace& workspace, const Observer& observer) {
      const auto report = work(workspace, options, observer);
      return Outcome{report.summary(), report.notes, report.failures};
    });
    if (session_ && session_->is_sample) refresh();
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
      [options = shown_, state = filter_->state(), tests = tests_](const Observer& observer) {
        return std::make_shared<const Session>(options, state.filter(),
                                               state.evidence().toStdString(), tests, observer);
      },
      [this](SessionPtr session) { show_session(std::move(session)); });
}

void MainWindow::show_session(SessionPtr session) {
  if (session_ && session_->cache != session->cache) {
    for (auto* job : findChild<Page*>("replay_page")->findChildren<Job*>()) job->cancel();
  }
  release_later(std::exchange(session_, std::move(session)));
  tabs_->setEnabled(true);
  show_banner();
  setWindowTitle(qt(window_title(*session_)));
  QStringList projects;
  for (const auto& project : session_->projects) projects.append(qt(project));
  filter_->offer_projects(projects);
  filter_->setVisible(!projects.isEmpty());
  for (auto* page : pages_) page->show_session(session_);
  const bool filtered_out =
      !session_->selects_results && filter_->state().evidence() != FilterBar::State().evidence();
  QWidget* shown = tabs_;
  if (filtered_out) shown = nothing_;
  if (projects.isEmpty()) shown = start_;
  if (stack_->currentWidget() == shown) return;
  stack_->setCurrentWidget(shown);
  if (!filter_->isAncestorOf(focusWidget()) ||
      session_->filter_text == FilterBar::State().evidence().toStdString())
    (shown == tabs_ ? tabs_->currentWidget() : shown)->setFocus();
}

void MainWindow::show_banner() {
  constexpr std::size_t most_lines = 2;
  auto lines = problems_;
  if (session_) lines.insert(lines.end(), session_->notes.begin(), session_->notes.end());
  banner_->setToolTip(tooltip(join(lines, "\n")));
  if (lines.size() > most_lines) {
    lines[most_lines - 1] +=
        fmt::format(" ({} more: point here to read them)", lines.size() - most_lines);
    lines.resize(most_lines);
  }
  tint(banner_, problems_.empty() ? sky : vermilion);
  banner_->setText(qt(join(lines, "\n")));
  banner_->setVisible(!lines.empty());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (event->mimeData()->hasUrls()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  QStringList files;
  for (const auto& url : event->mimeData()->urls()) {
    if (url.isLocalFile()) {
      files.append(url.toLocalFile());
      continue;
    }
    // A dropped link waits in the field: nothing is fetched until the user says so.
    auto* field = start_->isVisible() ? start_->findChild<QLineEdit*>() : address_;
    field->setText(url.toString(QUrl::FullyEncoded));
  }
  import_paths(files);
}

void MainWindow::closeEvent(QCloseEvent* event) {
  QSettings().setValue(geometry_setting, saveGeometry());
  QMainWindow::closeEvent(event);
}

}  // namespace overrun::ui
