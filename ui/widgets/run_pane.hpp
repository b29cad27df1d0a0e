#pragma once

#include <QWidget>
#include "shell/job.hpp"
#include "shell/session.hpp"
#include "workspace/listings.hpp"

class QLabel;
class QLineEdit;
class QPushButton;
class QTabWidget;

namespace overrun::ui {

class CasesChart;
class OutputView;

/// One run: its cases and its output.
class RunPane : public QWidget {
  Q_OBJECT
 public:
  explicit RunPane(QWidget* parent = nullptr);

  /// `run` may be null.
  void show_run(const SessionPtr& session, const StoredRun* run, std::optional<double> limit);
  void add_tab(QWidget* page, const QString& title);
  void prefer_output();

 Q_SIGNALS:
  void output_wanted(const overrun::RunKey& key);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void show_view(const RunView& view, std::optional<double> seconds, std::optional<double> limit);
  void say(const QString& text);
  void fetch_if_looked_at();

  QLabel* title_;
  QLabel* note_;
  QPushButton* fetch_;
  QPushButton* open_;
  QTabWidget* tabs_;
  CasesChart* chart_;
  OutputView* output_;
  QLineEdit* find_;
  RunKey key_;
  std::set<RunKey> asked_for_;
  std::size_t trouble_ = 0;
  QString run_note_;
  QString url_;
  Job job_;
};

}  // namespace overrun::ui
