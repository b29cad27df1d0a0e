#pragma once

#include "shell/page.hpp"

#include <QWidget>

class QCheckBox;
class QLabel;
class QTableView;

namespace overrun::ui {

class AdvicePane;
class CoverageModel;
class HistoryChart;
class PatchPane;
class RiskModel;
class RunPane;

/// From the ranked tests to the patch. It ties the panes together and holds the user's choices.
class RisksPage : public Page {
  Q_OBJECT
 public:
  explicit RisksPage(QWidget* parent = nullptr);

 Q_SIGNALS:
  void all_tests_wanted(bool all);

 protected:
  /// Keeps the selection and the user's choices, if it is the same cache.
  void load() override;
  void list() override;

 private:
  void lay_out();
  void select_again();
  void select(const Risk* risk);
  void pick(const StoredRun* run);
  void show_choices();

  QCheckBox* show_all_;
  QLabel* headline_;
  RiskModel* model_;
  QTableView* table_;
  HistoryChart* history_;
  RunPane* run_;
  CoverageModel* coverage_;
  AdvicePane* advice_;
  PatchPane* patch_;
  Path cache_;
  const Risk* risk_ = nullptr;
  TestInBuild selected_;
  std::optional<RunKey> picked_;
  PatchChoices choices_;
  Job steps_job_;
};

}  // namespace overrun::ui
