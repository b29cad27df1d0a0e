#pragma once

#include <QWidget>
#include "shell/session.hpp"
#include "widgets/table.hpp"
#include "workspace/replays.hpp"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;

namespace overrun::ui {

class ReplayChart;

/// Runs a stand-in kernel on the chosen runners, and sets their results side by side.
class KernelPane : public QWidget {
  Q_OBJECT
 public:
  /// `launcher` is the page's field.
  KernelPane(const QLineEdit* launcher, QWidget* parent);

  void show_session(SessionPtr session);
  void show_subject(const ReplaySubject& subject);

 private:
  /// The newest measurements of the work under way.
  struct Stream {
    std::mutex mutex;
    std::vector<Measurement> measurements;
  };

  void lay_out();
  void find_runners();
  void warn();
  void ask_to_build();
  void run();
  void show_measurements(std::vector<Measurement> measurements);

  const QLineEdit* launcher_;
  QComboBox* kernel_;
  QLineEdit* sizes_;
  QLineEdit* matrix_;
  QSpinBox* budget_;
  QCheckBox* cold_;
  QListWidget* runners_;
  QPushButton* run_;
  QLabel* warning_;
  QPlainTextEdit* notes_;
  TableOf<std::size_t>* table_;
  ReplayChart* chart_;
  SessionPtr session_;
  ReplaySubject subject_;
  ProbedRunners known_;
  std::shared_ptr<Stream> stream_;
  Job finder_;
  Job builder_;
  Job worker_{this, Job::Priority::normal};
};

}  // namespace overrun::ui
