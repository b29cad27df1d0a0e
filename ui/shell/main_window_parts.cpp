#include <QActionGroup>
#include <QLineEdit>
#include <QMenuBar>
#include <QProgressBar>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QStatusBar>
#include <QTabWidget>
#include <QToolButton>
#include "base/error.hpp"
#include "pages/compare/compare_page.hpp"
#include "pages/explore/explore_page.hpp"
#include "pages/failures/failures_page.hpp"
#include "pages/overview/overview_page.hpp"
#include "pages/replay/replay_page.hpp"
#include "pages/risks/risks_page.hpp"
#include "shell/filter_bar.hpp"
#include "shell/main_window.hpp"
#include "shell/policy_dialog.hpp"
#include "shell/sources_dialog.hpp"
#include "shell/start_page.hpp"
#include "shell/theme.hpp"
#include "widgets/dialogs.hpp"
#include "widgets/look.hpp"
#include "workspace/nightly_report.hpp"
#include "workspace/sample.hpp"
#include "workspace/tracking.hpp"

// The main window's pages, bars and menus.

namespace overrun::ui {
namespace {

QAction* add_to(QWidget* holder, const QString& name, const QString& text, const QKeySequence& keys,
                const std::function<void()>& act) {
  auto* action = holder->addAction(text, keys, holder, act);
  action->setObjectName(name);
  return action;
}

/// A submenu of which one entry is ticked. Each has a value and a text.
void add_choice(QMenu* menu, const QString& name, const QList<std::pair<QString, QString>>& entries,
                const QString& current, const std::function<void(const QString&)>& choose) {
  auto* group = new QActionGroup(menu);
  for (const auto& entry : entries) {
    auto* action = group->addAction(add_to(menu, name + "_" + entry.first, entry.second, {},
                                           [choose, entry] { choose(entry.first); }));
    action->setCheckable(true);
    action->setChecked(entry.first == current);
  }
  choose(current);
}

}  // namespace

void MainWindow::add_pages() {
  auto* risks = new RisksPage;
  connect(risks, &RisksPage::all_tests_wanted, this, [this](bool all) {
    tests_ = all ? Tests::all : Tests::at_risk;
    refresh();
  });
  for (const auto& [page, name, title] :
       std::initializer_list<std::tuple<Page*, const char*, const char*>>{
           {new OverviewPage, "overview", "Overview"},
           {risks, "risks", "Risks"},
           {new FailuresPage, "failures", "Failures"},
           {new ComparePage, "compare", "Compare"},
           {new ExplorePage, "explore", "Heat map"},
           {new ReplayPage, "replay", "Replay"}}) {
    page->setObjectName(QString(name) + "_page");
    tabs_->addTab(pages_.emplace_back(page), title);
    connect(page, &Page::message, this,
            [this](const QString& text) { statusBar()->showMessage(text); });
    connect(page, &Page::change_wanted, this, &MainWindow::change);
    connect(page, &Page::page_wanted, this, &MainWindow::show_page);
    connect(page, &Page::output_wanted, this, [this](const RunKey& key) {
      pull([key](Workspace& workspace, const SyncOptions& sync, const Observer& observer) {
        return fetch_output(workspace, key, sync, observer);
      });
    });
  }
  tabs_->setObjectName("pages");
  tabs_->setAccessibleName("Pages");
  tabs_->setDocumentMode(true);
  connect(tabs_, &QTabWidget::currentChanged, statusBar(), &QStatusBar::clearMessage);
}

void MainWindow::add_tool_bar() {
  address_->setObjectName("address");
  address_->setAccessibleName("Address to sync");
  address_->setPlaceholderText("CDash or Jenkins address; empty for the saved sources");
  address_->setClearButtonEnabled(true);
  address_->setMinimumWidth(50 * fontMetrics().horizontalAdvance('0'));
  days_->setAccessibleName("Days to pull");
  days_->setRange(1, 365);
  days_->setValue(14);
  days_->setSuffix(" days");
  days_->setToolTip("How many days to pull, up to today or to the date in the address");
  auto* sync_button = new QToolButton(this);
  sync_button->setDefaultAction(findChild<QAction*>("sync"));
  connect(address_, &QLineEdit::returnPressed, sync_button, &QToolButton::click);
  tabs_->setCornerWidget(row({{address_, 1}, {days_, 0}, {sync_button, 0}}));
  addToolBar(filter_);
  connect(filter_, &FilterBar::evidence_changed, this, [this] {
    tabs_->setEnabled(false);  // or the old filter's patch could be saved as the new one's
    refresh();
  });
  connect(filter_, &FilterBar::refused, this,
          [this](const QString& why) { statusBar()->showMessage(why); });
  connect(filter_, &FilterBar::search_changed, this, [this](const QString& text) {
    for (auto* page : pages_) page->set_search(Search(text));
  });
}

void MainWindow::add_file_menu() {
  auto* menu = menuBar()->addMenu("&File");
  add_to(menu, "sync", "&Sync", QKeySequence::Refresh, [this] { sync(address_->text()); });
  add_choice(menu->addMenu("&Repeat the sync"), "repeat",
             {{"0", "&Never"}, {"15", "Every &15 minutes"}, {"60", "Every &hour"}},
             QSettings().value("repeat", "0").toString(), [this](const QString& minutes) {
               QSettings().setValue("repeat", minutes);
               minutes.toInt() > 0 ? repeat_.start(std::chrono::minutes(minutes.toInt()))
                                   : repeat_.stop();
             });
  add_to(menu, "sources", "So&urces…", {}, [this] {
    auto* dialog = new SourcesDialog(own_, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
  });
  connect(start_, &StartPage::files_wanted,
          add_to(menu, "open_files", "&Open files…", QKeySequence::Open,
                 [this] { import_paths(dialogs().result_files(this)); }),
          &QAction::trigger);
  add_to(menu, "open_folder", "Open &folder…", QKeySequence("Ctrl+Shift+O"), [this] {
    if (const auto folder = dialogs().folder(this, "Open a folder of test results");
        !folder.isEmpty())
      import_paths({folder});
  });
  menu->addSeparator();
  using Work = std::function<std::string(Workspace&, const Filter&, const Path&)>;
  // With no suggested name, the file must exist.
  const auto with_file = [&](const char* name, const QString& text, const QString& suggested,
                             const Work& work) {
    add_to(menu, name, text, {}, [=, this] {
      const auto file = suggested.isEmpty()
                            ? dialogs().existing_file(this, "Open a TriBITS CSV file")
                            : dialogs().new_file(this, suggested);
      if (file.isEmpty() || !session_) return;
      change([work, filter = session_->filter, path = Path(file.toStdString())](
                 Workspace& workspace) { return work(workspace, filter, path); });
    });
  };
  with_file("report", "Save a r&eport…", "report.html",
            [](Workspace& workspace, const Filter& filter, const Path& file) {
              write_report(workspace, filter, std::nullopt, file);
              return "Wrote " + file.string();
            });
  with_file("import_issues", "Import &issue links…", "",
            [](Workspace& workspace, const Filter& filter, const Path& file) {
              return "Read " + counted(import_issue_links(workspace, filter, file), "link");
            });
  with_file("export_issues", "Export issue &links…", "testsWithIssueTrackers.csv",
            [](Workspace& workspace, const Filter& filter, const Path& file) {
              write_file(file, export_issue_links(workspace, filter));
              return "Wrote " + file.string();
            });
  with_file("import_expected", "Import expected &builds…", "",
            [](Workspace& workspace, const Filter& filter, const Path& file) {
              return "Now expecting " +
                     counted(import_expected_builds(workspace, filter, {file}), "build");
            });
  with_file("export_expected", "Export e&xpected builds…", "expectedBuilds.csv",
            [](Workspace& workspace, const Filter& filter, const Path& file) {
              write_file(file, export_expected_builds(workspace, filter));
              return "Wrote " + file.string();
            });
  menu->addSeparator();
  add_to(menu, "policy", "&Policy…", QKeySequence("Ctrl+,"), [this] {
    Path file;
    try {
      file = policy_path_for(shown_);
    } catch (const Error& error) {
      return statusBar()->showMessage(qt(error.what()));
    }
    auto* dialog = new PolicyDialog(file, this);
    connect(dialog, &QDialog::accepted, this, [this] {
      problems_.clear();
      refresh();
    });
    dialog->open();
  });
  add_to(menu, "quit", "&Quit", QKeySequence("Ctrl+Q"), [this] { close(); });
}

void MainWindow::add_view_menu() {
  auto* menu = menuBar()->addMenu("&View");
  for (int i = 0; i < tabs_->count(); ++i) {
    const auto name = tabs_->widget(i)->objectName().chopped(5);
    add_to(menu, "show_" + name, tabs_->tabText(i), QKeySequence(QString("Ctrl+%1").arg(i + 1)),
           [this, name] { show_page(name); });
  }
  menu->addSeparator();
  add_choice(menu->addMenu("&Theme"), "theme",
             {{"system", "&System"}, {"light", "&Light"}, {"dark", "&Dark"}}, chosen_theme(),
             choose_theme);

  menu = menuBar()->addMenu("Sa&mple");
  sample_ =
      add_to(menu, "sample", "&Show the sample", {}, [this] { show_sample(sample_->isChecked()); });
  sample_->setCheckable(true);
  menu->addSeparator();
  for (const auto& part : sample_cases) {
    add_to(menu, qt("sample_" + std::string(part.project)), qt(part.title), {}, [this, part] {
      if (!shown_.sample) show_sample(true);
      filter_->go_to({.project = qt(part.project), .to = qt(part.last_day)});
      show_page("failures");
    });
  }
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

}  // namespace overrun::ui
