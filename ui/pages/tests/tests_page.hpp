#pragma once

#include "shell/page.hpp"
#include "widgets/cards.hpp"
#include "widgets/table.hpp"

class QLineEdit;

namespace overrun::ui {

/// Every test, by package or label, as a list or a heat map.
class TestsPage : public Page {
  Q_OBJECT

 public:
  explicit TestsPage(const Context& context);

 protected:
  void load() override;
  void select(const Place& place) override;
  void forget() override { map_.reset(); }

 private:
  struct Group {
    std::string name;  // empty for all tests
    std::size_t tests = 0;
    std::size_t not_passing = 0;
  };
  using Row = const HeatMap::Row*;
  enum Layout { list, by_night, by_build };

  Names groups_of(const HeatMap::Row& test) const;
  std::string current_group() const;
  void list_groups();
  void list_tests();
  std::vector<TableOf<Row>::Column> list_columns() const;
  std::vector<TableOf<Row>::Column> map_columns() const;

  LineLabel* headline_;
  Chips* grouping_;
  TableOf<Group>* groups_;
  QLineEdit* search_;
  Chips* layout_;
  LineLabel* legend_;
  TableOf<Row>* tests_;
  std::shared_ptr<const HeatMap> map_;
};

}  // namespace overrun::ui
