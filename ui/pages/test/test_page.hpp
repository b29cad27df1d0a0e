#pragma once

#include "shell/page.hpp"
#include "widgets/cards.hpp"
#include "widgets/table.hpp"

class QComboBox;
class QStackedWidget;

namespace overrun::ui {

class CasesChart;
class CommitLinks;
class HistoryChart;
class OutputCard;
class StackChart;

/// One test's story: its history in each build, and one run's cases, commits and output.
class TestPage : public Page {
  Q_OBJECT

 public:
  explicit TestPage(const Context& context);

 protected:
  void load() override { shown_ = {}; }
  void select(const Place& place) override;
  void forget() override;

 private:
  struct Story {
    std::shared_ptr<const History> history;
    std::string build;
    std::vector<TestHistory> cases;  // in that build
    std::vector<StepMark> steps;

    const TestHistory* test() const {
      return history->tests.empty() ? nullptr : &history->tests.front();
    }
  };
  struct BuildRow {
    std::string build;
    const StoredRun* latest = nullptr;
  };

  QWidget* make_header();
  QWidget* make_history();
  /// Goes to another part of this page, which is no step of its own.
  void move_to(const std::function<void(Place&)>& change);
  void read_story(const Place& place);
  void show_story(Story story);
  void list_builds();
  void show_chart();
  void show_stack();
  void pick_run(const StoredRun* run);
  void show_cases(const RunDetails& details);
  void copy_issue();
  const Risk* risk_in(const std::string& build) const;
  const StoredRun* picked_run() const;

  QPushButton* package_ = nullptr;
  LineLabel* title_;
  QPushButton* server_ = nullptr;
  QPushButton* copy_issue_ = nullptr;
  QPushButton* next_step_ = nullptr;
  QComboBox* subject_;
  QPushButton* all_nights_ = nullptr;
  QStackedWidget* charts_;
  HistoryChart* history_;
  StackChart* stack_;
  TableOf<BuildRow>* builds_;
  LineLabel* run_title_;
  CasesChart* cases_;
  QLabel* cases_note_;
  CommitLinks* commits_;
  OutputCard* output_;
  Place shown_;
  std::shared_ptr<const Story> story_;
  std::weak_ptr<const Session> story_session_;
  std::optional<RunKey> picked_;
  Job commits_job_{this};
  Job issue_job_{this};
};

}  // namespace overrun::ui
