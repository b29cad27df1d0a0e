#pragma once

#include "charts/chart_view.hpp"
#include "model/history.hpp"
#include "report/comparison_text.hpp"

#include <functional>

namespace overrun::ui {

/// One test's run times against its limit. The build in question is coloured, and the others are
/// grey. Left and Right step through its runs.
class HistoryChart : public ChartView {
  Q_OBJECT

 public:
  struct Content {
    std::shared_ptr<const TestHistory> test;
    std::string build;
    DayRange days{};
    std::optional<double> limit;
    std::vector<StepMark> steps;
    std::function<QString(const std::string& build)> label;
  };

  HistoryChart();
  void show_test(Content content, std::optional<RunKey> marked);
  void mark(std::optional<RunKey> run);
  void set_log_scale(bool is_log);
  QPointF place_of(const StoredRun& run) const;

 Q_SIGNALS:
  void run_picked(const overrun::RunKey& key);

 protected:
  Drawing draw() const override;
  QString tip_of(std::size_t id) const override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void draw_line(const Series& series, Drawing& drawing) const;
  void draw_crowd(const std::vector<const Series*>& crowd, Drawing& drawing) const;
  void draw_runs(Drawing& drawing) const;

  Content content_;
  std::vector<const Series*> series_;   // the chosen build's first, then the slowest
  std::vector<const StoredRun*> runs_;  // those with a time, in that order
  std::optional<RunKey> marked_;
  bool is_log_ = false;
};

}  // namespace overrun::ui
