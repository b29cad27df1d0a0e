#pragma once

#include "common/session.hpp"

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;
class QTableView;

namespace overrun::ui {

class AdvicePane;
class CoverageModel;
class HistoryChart;
class PatchPane;
class RiskModel;
class RunPane;

/// From the ranked tests to the patch. It ties the panes together and holds the user's choices.
class RisksPage : public QWidget {
  Q_OBJECT

 public:
  explicit RisksPage(const Dialogs& dialogs, QWidget* parent = nullptr);

  /// Keeps the selection and the user's choices, if it is the same cache.
  void show_session(SessionPtr session);

 Q_SIGNALS:
  void output_wanted(const overrun::RunKey& key);
  void rule_wanted(const std::string& build, const std::string& test, const std::string& case_name,
                   overrun::CaseRule rule);
  void message(const QString& text);

 private:
  using Key = std::tuple<std::string, std::string, std::string>;  // project, test, build
  static Key key_of(const Risk& risk) { return {risk.project, risk.test, risk.build}; }

  void lay_out();
  void list_risks();
  void select(const Risk* risk);
  void pick(const Sample* run);
  void show_choices();
  Change change_for(const Advice& advice) const;

  QLineEdit* search_;
  QCheckBox* show_all_;
  QLabel* headline_;
  RiskModel* model_;
  QTableView* table_;
  HistoryChart* history_;
  RunPane* run_;
  CoverageModel* coverage_;
  AdvicePane* advice_;
  PatchPane* patch_;
  SessionPtr session_;
  const Risk* risk_ = nullptr;
  Key selected_;
  std::optional<RunKey> picked_;
  std::map<Key, Change> choices_;  // where they differ from the advice
};

}  // namespace overrun::ui
