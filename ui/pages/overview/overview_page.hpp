#pragma once

#include "shell/page.hpp"
#include "workspace/news.hpp"

class QLabel;

namespace overrun::ui {

class Table;

/// What changed since the last visit, above the tests that need action.
class OverviewPage : public Page {
  Q_OBJECT
 public:
  explicit OverviewPage(QWidget* parent = nullptr);
  ~OverviewPage() override;

 protected:
  void load() override;
  void list() override;

 private:
  QLabel* headline_;
  QLabel* ranking_;
  Table* news_table_;
  Table* urgent_table_;
  std::vector<News> news_;
  std::vector<const News*> news_rows_;
  std::vector<const Advice*> urgent_rows_;
  bool has_visited_ = false;
  std::map<QString, SubmissionId> seen_;  // by setting; written when the visit ends
};

}  // namespace overrun::ui
