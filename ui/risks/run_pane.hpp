#pragma once

#include "common/job.hpp"
#include "common/session.hpp"
#include "workspace/listings.hpp"

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QPushButton;
class QTabWidget;

namespace overrun::ui {

class CasesChart;

/// One run: its cases and its output.
class RunPane : public QWidget {
  Q_OBJECT

 public:
  explicit RunPane(QWidget* parent = nullptr);

  /// `run` may be null.
  void show_run(const SessionPtr& session, const Sample* run, std::optional<double> limit);
  void add_tab(QWidget* page, const QString& title);

 Q_SIGNALS:
  void output_wanted(const overrun::RunKey& key);

 private:
  void show_view(const Sample& run, const RunView& view, std::optional<double> limit);

  QLabel* title_;
  QLabel* note_;
  QPushButton* fetch_;
  QPushButton* open_;
  QTabWidget* tabs_;
  CasesChart* chart_;
  QPlainTextEdit* output_;
  RunKey key_;
  QString url_;
  Job job_;
};

}  // namespace overrun::ui
