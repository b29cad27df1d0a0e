#pragma once

#include "shell/page.hpp"
#include "widgets/labels.hpp"
#include "widgets/table.hpp"

namespace overrun::ui {

/// Which builds reported on which nights, and what one of them ran.
class BuildsPage : public Page {
  Q_OBJECT

 public:
  explicit BuildsPage(const Context& context);

 protected:
  void load() override;
  void select(const Place& place) override;

 private:
  struct Night {
    BuildNights::Night delivery;
    HeatMap::Tally runs;
  };
  struct BuildRow {
    std::string build;
    std::vector<Night> nights;
  };
  struct Grid {
    DayRange days{};
    std::vector<BuildRow> rows;
  };
  struct PackageRow {
    std::string package;
    HeatMap::Tally runs;
  };

  static Grid read_grid(const Session& session, const Observer& observer);
  static Cell night_cell(const Night& night);
  void show_grid(Grid grid);
  Day current_night() const;
  void show_night();
  void list_night(const std::shared_ptr<const HeatMap>& map, const Place& place);

  LineLabel* headline_;
  TableOf<BuildRow>* grid_;
  LineLabel* night_title_;
  LineLabel* night_summary_;
  TableOf<PackageRow>* packages_;
  TableOf<const HeatMap::Row*>* tests_;
  DayRange days_{};
  std::optional<View> shown_view_;
  Job night_job_{this};
};

}  // namespace overrun::ui
