#pragma once

#include "advice/advice.hpp"
#include "workspace/workspace.hpp"

#include <QWidget>

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QTableView;

namespace overrun::ui {

class CaseModel;

/// The advice for one test in one build, and the user's changes to it.
class AdvicePane : public QWidget {
  Q_OBJECT

 public:
  explicit AdvicePane(QWidget* parent = nullptr);

  /// `advice` may be null, and must outlive its showing.
  void show_advice(const Advice* advice, const Change& change);
  /// Limits the remedies on offer to those that the checkout can express.
  void offer(const Advice* advice, const Advice& checked);

 Q_SIGNALS:
  void replay_wanted(const std::string& case_name);
  void history_wanted(const std::string& case_name);
  void chosen(const overrun::Change& change);
  void rule_wanted(const std::string& case_name, overrun::CaseRule rule);

 private:
  void choose(const Change& change);
  void show_forecast();
  void list_remedies();

  QLabel* title_;
  QPlainTextEdit* reason_;
  QComboBox* remedies_;
  CaseModel* cases_;
  QTableView* table_;
  QLabel* forecast_;
  const Advice* advice_ = nullptr;
  struct Entry {
    Change change;
    std::string summary;
  };
  std::vector<Entry> offers_;
  Change change_;
};

}  // namespace overrun::ui
