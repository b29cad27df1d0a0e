#pragma once

#include "charts/chart_view.hpp"
#include "model/history.hpp"

namespace overrun::ui {

/// A bar for each run of one build, stacked from its cases, so that the case that grew shows.
class StackChart : public ChartView {
  Q_OBJECT
 public:
  explicit StackChart(QWidget* parent);

  /// `cases` must outlive their showing.
  void show_cases(const std::vector<TestHistory>& cases, const std::string& build, DayRange days);

 Q_SIGNALS:
  void picked(const overrun::StoredRun* run);

 protected:
  void paint_data(QPainter& painter) const override;
  std::string tip_at(QPoint point) const override;
  void click(QPoint point) override;

 private:
  struct Piece {
    const StoredRun* run = nullptr;
    std::string_view name;
    double base = 0;
    double seconds = 0;
    QColor colour;
  };

  QRectF rect_of(const Piece& piece) const;
  const Piece* piece_at(QPoint point) const;

  std::vector<Piece> pieces_;
};

}  // namespace overrun::ui
