#pragma once

#include "charts/chart_view.hpp"
#include "workspace/exploration.hpp"

namespace overrun::ui {

/// One test's run times per build, against its limit. Left and Right step through the runs.
class HistoryChart : public ChartView {
  Q_OBJECT
 public:
  struct Content {
    const TestHistory* test = nullptr;  // must outlive its showing
    std::string build;                  // drawn in front
    DayRange days{};
    std::optional<double> limit;
    std::vector<StepMark> steps;
    /// Names the series that share a colour. By default, each build has its own.
    std::function<std::string(const Series&)> label;
  };

  HistoryChart(const char* name, QWidget* parent);

  void show_test(Content content);
  void show_steps(std::vector<StepMark> steps);
  void mark(const StoredRun* run);
  QPointF position_of(const StoredRun& run) const;

 Q_SIGNALS:
  void picked(const overrun::StoredRun* run);

 protected:
  void paint_data(QPainter& painter) const override;
  std::string tip_at(QPoint point) const override;
  void click(QPoint point) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Line {
    const Series* series = nullptr;
    QColor colour;  // invalid for the crowd behind
  };

  void paint_line(QPainter& painter, const Line& line, bool dense) const;
  const StoredRun* nearest(QPoint point) const;

  Content content_;
  std::vector<Line> lines_;  // the front one first
  const StoredRun* marked_ = nullptr;
};

}  // namespace overrun::ui
