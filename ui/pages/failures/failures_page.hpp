#pragma once

#include "shell/page.hpp"
#include "widgets/cards.hpp"
#include "widgets/table.hpp"

namespace overrun::ui {

class FailurePane;

/// What broke, by cause.
class FailuresPage : public Page {
  Q_OBJECT

 public:
  explicit FailuresPage(const Context& context);

 protected:
  void load() override;
  void select(const Place& place) override;
  void forget() override { failures_.reset(); }

 private:
  /// In the order of their chips.
  enum Shelf { open, timeouts, known, other };

  Shelf shelf_of(const FailureGroup& group) const;
  void list();

  LineLabel* headline_;
  Chips* shelves_;
  TableOf<const FailureGroup*>* groups_;
  FailurePane* pane_;
  std::shared_ptr<const Failures> failures_;
  std::optional<View> listed_view_;
  Place selected_;
};

}  // namespace overrun::ui
