#pragma once

#include "shell/page.hpp"
#include "widgets/labels.hpp"
#include "widgets/table.hpp"

class QPushButton;

namespace overrun::ui {

class AdvicePane;

/// The tests at risk, and what to do about each.
class TimeoutsPage : public Page {
  Q_OBJECT

 public:
  explicit TimeoutsPage(const Context& context);

 protected:
  void load() override;
  void select(const Place& place) override;

 private:
  /// The button that shows the advice's row. Null if it always shows.
  QPushButton* fold_of(const Advice& advice) const;
  void list();
  Cell after_cell(const Advice& advice) const;
  void show_choices();

  Notice* notes_;
  LineLabel* headline_;
  QPushButton* review_;
  TableOf<const Advice*>* table_;
  QPushButton* to_watch_;
  QPushButton* with_room_;
  AdvicePane* advice_;
};

}  // namespace overrun::ui
