#pragma once

#include "common/job.hpp"
#include "common/session.hpp"

#include <QMainWindow>
#include <QTimer>

class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;
class QSpinBox;
class QStackedWidget;

namespace overrun::ui {

class RisksPage;

/// Brings data in and hands the findings to the page. All work runs in Jobs.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(const WorkspaceOptions& options, Dialogs dialogs = Dialogs::native());

  void import_paths(const QStringList& paths);
  /// An empty address means every saved source.
  void sync(const QString& address);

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

  void add_tool_bar();
  void add_status_bar();
  /// Runs work that changes the cache or the policy, and then shows the result.
  void load(const WorkspaceOptions& options,
            const std::function<Outcome(Workspace&, const Observer&)>& work);
  void pull(const std::function<PullReport(Workspace&, const SyncOptions&, const Observer&)>& work);
  void show_sample(bool sample);
  void refresh();
  void show_banner();

  WorkspaceOptions own_;    // the user's cache
  WorkspaceOptions shown_;  // that, or the sample's
  Dialogs dialogs_;
  QLineEdit* address_;
  QSpinBox* days_;
  QLabel* banner_;
  QStackedWidget* pages_;
  RisksPage* risks_;
  QProgressBar* progress_;
  QPushButton* cancel_;
  QAction* sample_ = nullptr;
  bool session_is_sample_ = false;
  Names problems_;
  Names notes_;
  QTimer arrival_;
  Job loader_;
  Job analyser_;
};

}  // namespace overrun::ui
