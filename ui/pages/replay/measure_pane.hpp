#pragma once

#include "pages/replay/case_table.hpp"
#include "shell/page.hpp"
#include "widgets/labels.hpp"
#include "workspace/measuring.hpp"

class QPushButton;

namespace overrun::ui {

class ActivityCard;
class ForecastCard;

/// Times the cases of one test in the user's build folder, and shows where the time goes.
class MeasurePane : public QWidget {
  Q_OBJECT

 public:
  explicit MeasurePane(const Context& context);

  /// The folder, the options and the button that runs, for the page's top row.
  QWidget* controls() const { return controls_; }
  QWidget* first_focus() const { return cases_; }
  void show_session(SessionPtr session);
  /// The place's item is the case to select.
  void show_place(const Place& place);

 Q_SIGNALS:
  void benchmark_wanted(const overrun::ui::Place& place);

 private:
  QWidget* make_controls();
  QWidget* make_next_steps();
  void offer_tests(QMenu* menu);
  void offer_options(QMenu* menu);
  void choose_folder();

  void load();
  void show_subject(MeasuredSubjectPtr subject);
  void show_case();
  void show_controls();

  /// An empty glob is every case. A timeline is saved only if there is a file for it.
  void measure(const std::string& case_glob, const QString& timeline_file = {});
  void finish(const MeasureReport& report);
  void save_timeline();

  Context context_;
  LineLabel* headline_;
  QLabel* advice_;
  Notice* notes_;
  QPushButton* test_;
  QWidget* legend_;
  CaseTable* cases_;
  ActivityCard* activities_;
  ForecastCard* forecast_;
  QPushButton* folder_ = nullptr;
  QPushButton* run_ = nullptr;
  QPushButton* report_ = nullptr;
  QPushButton* timeline_ = nullptr;
  QPushButton* one_case_ = nullptr;
  QPushButton* benchmark_ = nullptr;
  QWidget* controls_;
  SessionPtr session_;
  Place place_;
  MeasuredSubjectPtr subject_;
  bool traces_ = true;
  std::optional<double> budget_seconds_;
  Job reader_{this};
  Job worker_{this, Job::Priority::normal};
};

}  // namespace overrun::ui
