#pragma once

#include <QWidget>
#include "widgets/table.hpp"
#include "workspace/replays.hpp"

class QCheckBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace overrun::ui {

class OutputView;

/// Runs the user's own test program under the tracer.
class TracePane : public QWidget {
  Q_OBJECT
 public:
  /// `launcher` is the page's field.
  TracePane(const QLineEdit* launcher, QWidget* parent);

  /// Only fills in the fields. The command may have come from a server, so it waits for the user.
  void suggest(const std::string& command, const std::string& case_name);

 private:
  void start();

  const QLineEdit* launcher_;
  QLineEdit* command_;
  QLineEdit* case_;
  QCheckBox* blocking_;
  QCheckBox* sanitize_;
  QPushButton* start_;
  QLabel* status_;
  TableOf<TracedKernel>* table_;
  OutputView* output_;
  Job job_{this, Job::Priority::normal};
};

}  // namespace overrun::ui
