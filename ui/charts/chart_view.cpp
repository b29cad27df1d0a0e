#include "charts/chart_view.hpp"
#include <QApplication>
#include <QBuffer>
#include <QCategoryAxis>
#include <QClipboard>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QToolTip>
#include <cmath>
#include "widgets/dialogs.hpp"
#include "widgets/look.hpp"

namespace overrun::ui {
namespace {

using Axis = ChartView::Axis;

double scaled(const Axis& axis, double value) {
  return axis.log ? std::log10(std::max(value, axis.least)) : value;
}

double fraction_of(const Axis& axis, double value) {
  const double low = scaled(axis, axis.low);
  // Far outside the plot, coordinates would overflow the painter's.
  return std::clamp((scaled(axis, value) - low) / (scaled(axis, axis.high) - low), -1e3, 1e3);
}

double value_at(const Axis& axis, double fraction) {
  const double value = std::lerp(scaled(axis, axis.low), scaled(axis, axis.high), fraction);
  return axis.log ? std::pow(10, value) : value;
}

/// The next 2, 5 or 10 times a power of ten.
double round_step(double least) {
  const double unit = std::pow(10, std::floor(std::log10(least)));
  if (least > 5 * unit) return 10 * unit;
  if (least > 2 * unit) return 5 * unit;
  return 2 * unit;
}

std::vector<double> ticks_of(const Axis& axis, int most) {
  std::vector<double> ticks;
  if (axis.log && axis.high > 8 * std::max(axis.low, axis.least)) {
    const double decades = scaled(axis, axis.high) - scaled(axis, axis.low);
    for (auto power = static_cast<int>(std::floor(scaled(axis, axis.low)));
         power <= scaled(axis, axis.high); power += static_cast<int>(decades / most) + 1) {
      ticks.push_back(std::pow(10, power));
      if (2 * decades < most) ticks.push_back(3 * std::pow(10, power));
    }
    return ticks;
  }
  const double least = (axis.high - axis.low) / most;
  const double step = axis.unit == Axis::Unit::seconds ? round_step(least) : std::ceil(least);
  for (int i = 0; i <= most; ++i) ticks.push_back((std::ceil(axis.low / step) + i) * step);
  return ticks;
}

QString label_of(const Axis& axis, double value) {
  if (axis.unit == Axis::Unit::day)
    return qt(day_text(Day(Days(std::lround(value)))).substr(axis.high - axis.low > 200 ? 0 : 5));
  if (axis.unit == Axis::Unit::count) return QString::number(value, 'g', 6);
  if (value == 0 || value >= 0.1) return QString::number(value, 'g', 5) + " s";
  if (value >= 1e-3) return QString::number(value * 1e3, 'g', 5) + " ms";
  return QString::number(value * 1e6, 'g', 5) + " µs";
}

void label(QCategoryAxis& labels, const Axis& axis, int most) {
  const auto old = labels.categoriesLabels();
  for (const auto& text : old) labels.remove(text);
  for (const double tick : ticks_of(axis, std::clamp(most, 2, 12))) {
    if (const double fraction = fraction_of(axis, tick); tick >= axis.low && fraction <= 1)
      labels.append(label_of(axis, tick), fraction);
  }
}

}  // namespace

Axis Axis::of(DayRange days) {
  return {Unit::day, static_cast<double>(epoch_days(days.first)) - 0.5,
          static_cast<double>(epoch_days(std::max(days.first, days.last))) + 0.5};
}

ChartView::ChartView(const char* name, const QString& accessible_name, QWidget* parent)
    : QChartView(parent), x_labels_(new QCategoryAxis), y_labels_(new QCategoryAxis) {
  setObjectName(name);
  setAccessibleName(accessible_name);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(200, 120);
  setViewportUpdateMode(FullViewportUpdate);
  chart()->layout()->setContentsMargins(0, 0, 0, 0);
  chart()->setMargins({});
  chart()->setBackgroundVisible(false);
  chart()->legend()->hide();
  auto* carrier = new QLineSeries;  // axes have no range without a series
  chart()->addSeries(carrier);
  for (auto* axis : {x_labels_, y_labels_}) {
    chart()->addAxis(axis, axis == x_labels_ ? Qt::AlignBottom : Qt::AlignLeft);
    carrier->attachAxis(axis);
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis->setStartValue(-1);
    axis->setRange(0, 1);
    axis->setTruncateLabels(false);
  }
  add_action(this, "zoom_in", "Zoom in", Qt::Key_Plus, [this] { zoom({0.2, 0.2, 0.6, 0.6}); });
  add_action(this, "zoom_out", "Zoom out", Qt::Key_Minus, [this] {
    zoom({-0.33, -0.33, 1.66, 1.66});
  });
  add_action(this, "zoom_reset", "Show all", Qt::Key_0, [this] { reset_zoom(); });
  log_ = add_action(this, "log_scale", "Log scale", Qt::Key_L, [this] {
    whole_y_.log = log_->isChecked();
    if (whole_x_.unit == Axis::Unit::seconds) whole_x_.log = whole_y_.log;
    reset_zoom();
  });
  log_->setCheckable(true);
  add_action(this, "copy_image", "Copy the image", QKeySequence::Copy,
             [this] { QApplication::clipboard()->setPixmap(grab()); });
  add_action(this, "save_image", "Save the image…", QKeySequence("Ctrl+E"), [this] {
    QBuffer png;
    grab().save(&png, "PNG");
    save_as(this, "chart.png", png.data().toStdString());
  });
}

void ChartView::set_axes(const Axis& x, const Axis& y, Legend legend) {
  const auto range = [](const Axis& axis) { return std::pair(axis.low, axis.high); };
  const bool same = range(x) == range(whole_x_) && range(y) == range(whole_y_);
  if (whole_y_.high == 1 && y.log) log_->setChecked(true);
  std::tie(whole_x_, whole_y_, legend_) = std::tuple(x, y, std::move(legend));
  whole_y_.log = log_->isChecked();
  if (x.unit == Axis::Unit::seconds) whole_x_.log = whole_y_.log;
  same ? lay_out() : reset_zoom();
}

void ChartView::reset_zoom() {
  std::tie(x_, y_) = std::tie(whole_x_, whole_y_);
  lay_out();
}

void ChartView::zoom(const QRectF& part) {
  const auto narrow = [](Axis& axis, const Axis& whole, double from, double to) {
    double low = fraction_of(whole, value_at(axis, from));
    const double size = std::clamp(fraction_of(whole, value_at(axis, to)) - low, 0.002, 1.0);
    low = std::clamp(low, 0.0, 1 - size);
    std::tie(axis.low, axis.high) = std::pair(value_at(whole, low), value_at(whole, low + size));
  };
  narrow(x_, whole_x_, part.left(), part.right());
  narrow(y_, whole_y_, part.top(), part.bottom());
  lay_out();
}

int ChartView::legend_width() const {
  int widest = 0;
  for (const auto& [colour, text] : legend_)
    widest = std::max(widest, fontMetrics().horizontalAdvance(text) + 28);
  return std::clamp(widest, 24, std::max(width() / 3, 24));
}

QRectF ChartView::plot() const {
  return plot_;
}

void ChartView::lay_out() {
  const int digit = fontMetrics().horizontalAdvance('0');
  plot_ = QRectF(viewport()->rect())
              .adjusted(9 * digit, 10, -legend_width(), -fontMetrics().height() - 14);
  chart()->setPlotArea(plot_);
  setBackgroundBrush(palette().base());
  for (auto* axis : {x_labels_, y_labels_}) {
    axis->setLabelsColor(palette().text().color());
    axis->setLinePenColor(faded(palette().text().color(), 70));
    axis->setGridLineColor(faded(palette().text().color(), 25));
  }
  label(*x_labels_, x_, static_cast<int>(plot_.width()) / (13 * digit));
  label(*y_labels_, y_, static_cast<int>(plot_.height()) / 26);
  viewport()->update();
}

QPointF ChartView::at(double x, double y) const {
  return {plot_.left() + plot_.width() * fraction_of(x_, x),
          plot_.bottom() - plot_.height() * fraction_of(y_, y)};
}

void ChartView::drawForeground(QPainter* painter, const QRectF&) {
  painter->save();
  painter->translate(mapToScene(0, 0));
  painter->setFont(font());
  paint_legend(*painter);
  if (hasFocus()) {
    painter->setPen(palette().highlight().color());
    painter->drawRect(viewport()->rect().adjusted(0, 0, -1, -1));
  }
  painter->setClipRect(plot_.adjusted(-2, -8, 4, 4));
  paint_data(*painter);
  painter->restore();
}

void ChartView::paint_legend(QPainter& painter) const {
  QStringList texts;
  for (const auto& [colour, text] : legend_) texts.append(text);
  QRectF line(plot_.right() + 22, 6, legend_width() - 24, fontMetrics().height());
  painter.setPen(palette().text().color());
  for (const auto& [colour, text] : legend_) {
    if (line.bottom() > height()) break;
    if (colour.isValid())
      painter.fillRect(QRectF(line.left() - 13, line.center().y() - 4, 9, 9), colour);
    painter.drawText(line, fit_name(text, texts, fontMetrics(), static_cast<int>(line.width())));
    line.translate(0, line.height());
  }
}

bool ChartView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QChartView::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const auto tip = tip_at(help->pos());
  QToolTip::showText(help->globalPos(), tip.empty() ? QString() : tooltip(tip), this);
  return true;
}

void ChartView::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) pressed_ = event->pos();
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
  if (!pressed_ || (event->pos() - *pressed_).manhattanLength() < QApplication::startDragDistance())
    return;
  band_.setGeometry(QRect(*pressed_, event->pos()).normalized());
  band_.show();
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
  const auto start = std::exchange(pressed_, std::nullopt);
  band_.hide();
  if (!start) return;
  const auto box = QRectF(*start, event->pos()).normalized();
  if (box.width() < QApplication::startDragDistance()) return click(event->pos());
  // A flat drag picks nights, and leaves the height alone.
  const bool flat = box.height() < 2 * QApplication::startDragDistance();
  zoom({(box.left() - plot_.left()) / plot_.width(),
        flat ? 0 : (plot_.bottom() - box.bottom()) / plot_.height(), box.width() / plot_.width(),
        flat ? 1 : box.height() / plot_.height()});
}

void ChartView::wheelEvent(QWheelEvent* event) {
  const double size = std::pow(0.8, event->angleDelta().y() / 120.0);
  const double x = (event->position().x() - plot_.left()) / plot_.width();
  const double y = (plot_.bottom() - event->position().y()) / plot_.height();
  const bool nights_only = x_.unit == Axis::Unit::day && size < 1;
  zoom({x * (1 - size), nights_only ? 0 : y * (1 - size), size, nights_only ? 1 : size});
}

void ChartView::keyPressEvent(QKeyEvent* event) {
  const auto step = [&](int less, int more) {
    if (event->key() == less) return -0.2;
    if (event->key() == more) return 0.2;
    return 0.0;
  };
  const QPointF shift(step(Qt::Key_Left, Qt::Key_Right), step(Qt::Key_Down, Qt::Key_Up));
  shift.isNull() ? event->ignore() : zoom({shift, QSizeF(1, 1)});
}

void ChartView::resizeEvent(QResizeEvent* event) {
  QChartView::resizeEvent(event);
  lay_out();
}

void ChartView::changeEvent(QEvent* event) {
  QChartView::changeEvent(event);
  if (event->type() == QEvent::PaletteChange && log_ != nullptr) lay_out();
}

}  // namespace overrun::ui
