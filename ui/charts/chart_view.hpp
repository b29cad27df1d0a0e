#pragma once

#include "charts/axis_ticks.hpp"
#include "charts/chart_series.hpp"

#include <QChartView>

class QCategoryAxis;
class QGraphicsSimpleTextItem;

namespace overrun::ui {

/// Shows a drawing with Qt Charts, and adds labels, tooltips, keys and export.
class ChartView : public QChartView {
  Q_OBJECT

 public:
  /// In the viewport's coordinates.
  QPointF pixel_of(QPointF value) const { return scale_.pixel_of(value); }
  /// As it is zoomed.
  const Drawing::Axis& x_axis() const { return scale_.x; }
  const Drawing& drawing() const { return drawing_; }

 Q_SIGNALS:
  void picked(std::size_t id);

 protected:
  ChartView(const char* name, const QString& accessible_name,
            BarDirection direction = BarDirection::up);

  /// A drag, the wheel, + and - then zoom; Shift with an arrow pans; 0 shows all.
  void allow_zoom(RubberBand band);
  /// Asks for the drawing again. The zoom stays if the axes are the same.
  void redraw();

  /// It is called again when the size or the theme changes.
  virtual Drawing draw() const = 0;
  virtual QString tip_of(std::size_t /*id*/) const { return {}; }

  bool viewportEvent(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void changeEvent(QEvent* event) override;
  void drawForeground(QPainter* painter, const QRectF& area) override;

 private:
  void show_drawing();
  QRectF plot_for(const std::vector<Tick>& heights) const;
  void show_labels();
  void add_label(const Drawing::Label& label, QPointF pixel, int most_width);
  void zoom_by(double factor, QPointF centre);
  /// Takes the ranges that the chart has been zoomed to, as far as the data goes.
  void adopt_zoom();
  std::optional<std::size_t> target_at(QPoint point) const;

  QCategoryAxis* x_labels_;
  QCategoryAxis* y_labels_;
  std::optional<ChartSeries> series_;
  std::vector<QGraphicsSimpleTextItem*> labels_;
  Drawing drawing_;
  PlotScale scale_;
  QPoint pressed_;
};

}  // namespace overrun::ui
