#pragma once

#include "shell/session.hpp"
#include "widgets/labels.hpp"
#include "widgets/table.hpp"
#include "workspace/trying.hpp"

class QPlainTextEdit;
class QPushButton;

namespace overrun::ui {

/// Runs the tests that a patch changes in the user's build folder, and shows how they did. It is
/// hidden until then.
class TrialCard : public QWidget {
  Q_OBJECT

 public:
  TrialCard();

  /// The plan points into the session. Asks for a build folder if there is none yet.
  void try_plan(const SessionPtr& session, const PatchPlan& plan);
  /// Stops, and hides what it found, unless that still holds for this plan.
  void keep_only_for(const PatchPlan& plan);
  Job& job() { return job_; }

 Q_SIGNALS:
  void wants_another_folder();

 private:
  struct Row {
    TriedChange change;
    TriedTest test;
  };

  void show_report(TrialReport report);

  LineLabel* headline_;
  QPushButton* folder_;
  TableOf<Row>* table_;
  QPlainTextEdit* notes_;
  std::vector<Change> tried_;
  TrialReport report_;
  Job job_{this, Job::Priority::normal};
};

}  // namespace overrun::ui
