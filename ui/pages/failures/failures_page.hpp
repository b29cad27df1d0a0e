#pragma once

#include "shell/page.hpp"
#include "workspace/failures.hpp"

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;
class QTabWidget;

namespace overrun::ui {

class Grid;
class HistoryChart;
class RunPane;
class Table;

/// Failures by signature, and the builds that did not report.
class FailuresPage : public Page {
  Q_OBJECT
 public:
  explicit FailuresPage(QWidget* parent = nullptr);

 protected:
  void load() override;
  void list() override;

 private:
  const FailureGroup* group() const;
  void list_nights();
  void show_group();
  void show_member();
  void link_issue();

  QLabel* headline_;
  QComboBox* which_;
  QPushButton* link_;
  Table* groups_;
  Table* members_;
  Grid* nights_;
  QTabWidget* tabs_;
  QPlainTextEdit* facts_;
  HistoryChart* history_;
  RunPane* run_;
  std::shared_ptr<const Failures> failures_;
  std::vector<const FailureGroup*> rows_;
};

}  // namespace overrun::ui
