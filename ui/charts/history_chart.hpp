#pragma once

#include "model/history.hpp"

#include <QWidget>

class QChartView;

namespace overrun::ui {

/// One test's run times per build, against its limit. Left and Right step through the runs.
class HistoryChart : public QWidget {
  Q_OBJECT

 public:
  explicit HistoryChart(QWidget* parent = nullptr);

  /// `test` may be null, and must outlive its showing. `build` is drawn in front.
  void show_test(const TestHistory* test, const std::string& build, DayRange days,
                 std::optional<double> limit);
  void mark(const Sample* run);
  /// Where a run is drawn, in the coordinates of `canvas`.
  QPoint position_of(const Sample& run) const;
  QWidget* canvas() const;

 Q_SIGNALS:
  void picked(const overrun::Sample* run);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  void rebuild();
  const Sample* nearest(QPoint point) const;

  QChartView* view_;
  const TestHistory* test_ = nullptr;
  const Sample* marked_ = nullptr;
  std::string build_;
  DayRange days_{};
  std::optional<double> limit_;
};

}  // namespace overrun::ui
