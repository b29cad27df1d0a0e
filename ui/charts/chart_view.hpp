#pragma once

#include <QChartView>
#include <QRubberBand>
#include "base/time.hpp"

class QCategoryAxis;

namespace overrun::ui {

/// Axes, zoom, hover, a legend and export, for a chart that paints its own data. Qt Charts' series
/// make a graphics item of each point, which is too slow for a year of all builds.
///
/// Drag, the wheel, + and - zoom; Shift with an arrow pans; 0 resets; L turns the log scale on.
class ChartView : public QChartView {
  Q_OBJECT
 public:
  struct Axis {
    enum class Unit { day, seconds, count };

    Unit unit = Unit::seconds;
    double low = 0;
    double high = 1;
    bool log = false;
    double least = 0.01;  // on a log scale, smaller values are drawn here

    static Axis of(DayRange days);
  };

  ChartView(const char* name, const QString& accessible_name, QWidget* parent);

  /// In the viewport's coordinates.
  QPointF at(double x, double y) const;
  const Axis& x_axis() const { return x_; }

 protected:
  using Legend = std::vector<std::pair<QColor, QString>>;

  /// Keeps the zoom, if the axes are the same as before.
  void set_axes(const Axis& x, const Axis& y, Legend legend);
  QRectF plot() const;

  virtual void paint_data(QPainter& painter) const = 0;
  virtual std::string tip_at(QPoint point) const = 0;
  virtual void click(QPoint) {}

  void drawForeground(QPainter* painter, const QRectF& area) override;
  bool viewportEvent(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  /// `part` is in fractions of the plot, from its lower left corner.
  void zoom(const QRectF& part);
  void reset_zoom();
  void lay_out();
  void paint_legend(QPainter& painter) const;
  int legend_width() const;

  Axis whole_x_;
  Axis whole_y_;
  Axis x_;
  Axis y_;
  Legend legend_;
  QRectF plot_;
  QCategoryAxis* x_labels_;
  QCategoryAxis* y_labels_;
  QAction* log_ = nullptr;
  QRubberBand band_{QRubberBand::Rectangle, this};
  std::optional<QPoint> pressed_;
};

}  // namespace overrun::ui
