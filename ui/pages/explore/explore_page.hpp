#pragma once

#include "shell/page.hpp"
#include "workspace/exploration.hpp"

class QComboBox;
class QLabel;

namespace overrun::ui {

class Grid;
class HistoryChart;
class RunPane;
class StackChart;

/// All tests as a heat map, and for the chosen one its whole history, case by case.
class ExplorePage : public Page {
  Q_OBJECT
 public:
  explicit ExplorePage(QWidget* parent = nullptr);

 protected:
  void load() override;
  void list() override;

 private:
  struct Details {
    std::shared_ptr<const History> history;
    std::vector<TestHistory> cases;
    std::vector<StepMark> steps;
  };

  void pick(std::size_t index, std::size_t column);
  void show_details(Details details, std::optional<Day> night);
  void clear_details();
  void show_history();
  void show_run(const StoredRun* run);

  QComboBox* columns_;
  QComboBox* subject_;
  QLabel* headline_;
  QLabel* title_;
  Grid* grid_;
  HistoryChart* history_;
  StackChart* stack_;
  RunPane* run_;
  std::string project_;
  std::shared_ptr<const HeatMap> map_;
  std::vector<const HeatMap::Row*> rows_;
  Focus chosen_;
  std::size_t chosen_column_ = 0;
  Details details_;
  bool details_are_current_ = false;
  bool by_night_ = true;  // of the tiles on show
  Job details_job_;
};

}  // namespace overrun::ui
