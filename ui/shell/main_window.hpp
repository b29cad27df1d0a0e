#pragma once

#include <QMainWindow>
#include <QTimer>
#include "shell/job.hpp"
#include "shell/page.hpp"
#include "workspace/sync.hpp"

class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;
class QSpinBox;
class QStackedWidget;
class QTabWidget;

namespace overrun::ui {

class FilterBar;
class StartPage;

/// Brings data in and hands the findings to the pages. All work runs in Jobs.
class MainWindow : public QMainWindow {
  Q_OBJECT
 public:
  explicit MainWindow(const WorkspaceOptions& options);

  void import_paths(const QStringList& paths);
  /// An empty address means every saved source.
  void sync(const QString& address);
  /// `overview`, `risks`, `failures`, `compare`, `explore` or `replay`.
  void show_page(const QString& name, const Focus& focus = {});

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  struct Outcome {
    std::string summary;
    Names notes;
    Names failures;
  };

  // In main_window_parts.cpp.
  void add_pages();
  void add_tool_bar();
  void add_file_menu();
  void add_view_menu();
  void add_status_bar();

  /// Runs work that brings data in, and then shows the result.
  void load(const WorkspaceOptions& options,
            const std::function<Outcome(Workspace&, const Observer&)>& work);
  /// Runs a small edit of the cache or the policy, even during a sync.
  void change(const std::function<std::string(Workspace&)>& work);
  void pull(const std::function<PullReport(Workspace&, const SyncOptions&, const Observer&)>& work);
  void show_sample(bool sample);
  void refresh();
  void show_session(SessionPtr session);
  void show_banner();

  WorkspaceOptions own_;    // the user's cache
  WorkspaceOptions shown_;  // that, or the sample's
  SessionPtr session_;
  Tests tests_ = Tests::at_risk;
  QLineEdit* address_;
  QSpinBox* days_;
  FilterBar* filter_;
  QLabel* banner_;
  QStackedWidget* stack_;
  StartPage* start_;
  QTabWidget* tabs_;
  QLabel* nothing_;
  std::vector<Page*> pages_;
  QProgressBar* progress_;
  QPushButton* cancel_;
  QAction* sample_ = nullptr;
  Names problems_;
  QTimer arrival_;
  QTimer repeat_{this};
  Job loader_{this};
  Job editor_;
  Job analyser_;
};

}  // namespace overrun::ui
