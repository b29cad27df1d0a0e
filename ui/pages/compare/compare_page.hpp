#pragma once

#include "pages/compare/outcome.hpp"
#include "shell/page.hpp"
#include "widgets/cards.hpp"
#include "widgets/table.hpp"
#include "workspace/comparisons.hpp"

class QComboBox;

namespace overrun::ui {

class ScatterChart;

/// Two sets of builds side by side: what breaks, and then what takes longer.
class ComparePage : public Page {
  Q_OBJECT

 public:
  explicit ComparePage(const Context& context);

 protected:
  void load() override;
  void select(const Place& place) override;
  void forget() override { result_.reset(); }

 private:
  struct Result {
    ProjectComparison compared;
    std::map<const ComparedTest*, QString> errors;
  };
  using Row = const ComparedTest*;

  QWidget* make_sides();
  void offer_sides();
  void compare();
  void show_problem(const QString& text);
  void show_result(std::shared_ptr<const Result> result);
  void show_pairing();
  void list_tests();
  void list_cases();
  void explain_pairing();
  void ask_for_facet();

  QComboBox* a_;
  QComboBox* b_;
  LineLabel* pairing_;
  QPushButton* details_ = nullptr;
  LineLabel* headline_;
  QButtonGroup outcomes_;
  QWidget* body_;
  TableOf<Row>* tests_;
  TableOf<Row>* cases_;
  LineLabel* overall_;
  ScatterChart* scatter_;
  std::shared_ptr<const Result> result_;
  SideNames sides_;
  Job case_job_{this};
};

}  // namespace overrun::ui
