#pragma once

#include "report/news.hpp"
#include "shell/page.hpp"
#include "widgets/cards.hpp"
#include "widgets/table.hpp"

namespace overrun::ui {

class StackChart;

/// What needs the user today.
class OverviewPage : public Page {
  Q_OBJECT

 public:
  explicit OverviewPage(const Context& context);

 protected:
  void load() override;
  void select(const Place& place) override;
  void forget() override { inbox_.reset(); }

 private:
  struct Inbox {
    SessionPtr session;
    std::shared_ptr<const Failures> failures;  // null until they have been found
    std::vector<News> news;
  };
  struct PackageTime {
    std::string package;
    double seconds = 0;
  };

  QWidget* make_figures();
  QWidget* make_inbox();
  void show_inbox(Inbox inbox);
  void show_figures();
  void list_news();
  void show_trend(const HeatMap& map);
  void show_packages(const HeatMap& map);

  LineLabel* headline_;
  Notice* sample_notice_;
  std::map<News::Kind, FigureCard*> figures_;
  StackChart* trend_;
  TableOf<PackageTime>* packages_;
  LineLabel* inbox_title_;
  QPushButton* show_hidden_;
  QPushButton* snooze_ = nullptr;
  QPushButton* seen_ = nullptr;
  QPushButton* all_seen_ = nullptr;
  TableOf<const News*>* news_;
  std::shared_ptr<const Inbox> inbox_;
  Job map_job_{this};
};

}  // namespace overrun::ui
