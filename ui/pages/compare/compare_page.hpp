#pragma once

#include "shell/page.hpp"
#include "workspace/comparisons.hpp"

class QComboBox;
class QLabel;
class QPlainTextEdit;

namespace overrun::ui {

class HistoryChart;
class RunPane;
class ScatterChart;
class Table;

/// Two sets of builds side by side, test by test and case by case.
class ComparePage : public Page {
  Q_OBJECT
 public:
  explicit ComparePage(QWidget* parent = nullptr);

 protected:
  void load() override;
  void list() override;
  void forget() override;

 private:
  using Results = std::shared_ptr<const std::vector<ProjectComparison>>;
  struct Row {
    const ProjectComparison* project = nullptr;
    const ComparedTest* test = nullptr;
  };

  void offer_sides();
  void compare();
  void show_results(Results results, const std::string& notes);
  void show_test();
  void show_history(const TestHistory* history);
  void ask_for_facet();

  QComboBox* a_;
  QComboBox* b_;
  QPlainTextEdit* notes_;
  Table* tests_;
  Table* cases_;
  ScatterChart* scatter_;
  HistoryChart* history_;
  RunPane* run_;
  Results results_;
  std::vector<Row> rows_;
  std::shared_ptr<const CaseComparison> case_results_;
  bool sides_chosen_ = false;
  Job case_job_;
};

}  // namespace overrun::ui
