#include "charts/chart_view.hpp"

#include "widgets/dialogs.hpp"
#include "widgets/names.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

#include <QApplication>
#include <QBuffer>
#include <QCategoryAxis>
#include <QClipboard>
#include <QGraphicsLayout>
#include <QGraphicsSimpleTextItem>
#include <QHelpEvent>
#include <QToolTip>

#include <cmath>

namespace overrun::ui {
namespace {

constexpr double zoom_step = 0.7;

void label_axis(QCategoryAxis& labels, const Drawing::Axis& axis, const std::vector<Tick>& ticks) {
  for (const auto& text : labels.categoriesLabels()) labels.remove(text);
  labels.setStartValue(scaled(axis, axis.low) - 1);
  labels.setRange(scaled(axis, axis.low), scaled(axis, axis.high));
  for (const auto& tick : ticks) labels.append(tick.text, scaled(axis, tick.value));
  labels.setLabelsFont(small_font());
  labels.setLabelsColor(colour(Tone::muted));
  labels.setGridLineColor(faded(colour(Surface::border), 0.6));
  labels.setGridLineVisible(axis.unit != Drawing::Axis::Unit::nights);
}

/// The zoomed range, moved and cut to lie within the whole.
Drawing::Axis within(Drawing::Axis whole, const QCategoryAxis& zoomed) {
  constexpr double least_share = 0.004;
  const double low = scaled(whole, whole.low);
  const double high = scaled(whole, whole.high);
  const double size =
      std::clamp(zoomed.max() - zoomed.min(), least_share * (high - low), high - low);
  const double start = std::max(std::min(zoomed.min(), high - size), low);
  whole.low = unscaled(whole, start);
  whole.high = unscaled(whole, start + size);
  return whole;
}

int widest_label(const std::vector<Drawing::Label>& labels) {
  int width = 0;
  for (const auto& label : labels) {
    auto font = small_font();
    font.setBold(label.is_bold);
    width = std::max(width, QFontMetrics(font).horizontalAdvance(label.text));
  }
  return width;
}

}  // namespace

ChartView::ChartView(const char* name, const QString& accessible_name, BarDirection direction)
    : x_labels_(new QCategoryAxis), y_labels_(new QCategoryAxis) {
  setObjectName(name);
  setAccessibleName(accessible_name);
  setMinimumSize(40 * gap, 15 * gap);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  setFocusPolicy(Qt::ClickFocus);
  setRenderHint(QPainter::Antialiasing);
  setViewportUpdateMode(FullViewportUpdate);
  scene()->setItemIndexMethod(QGraphicsScene::NoIndex);
  chart()->layout()->setContentsMargins(0, 0, 0, 0);
  chart()->setMargins({});
  chart()->setBackgroundVisible(false);
  chart()->legend()->hide();
  chart()->addAxis(x_labels_, Qt::AlignBottom);
  chart()->addAxis(y_labels_, Qt::AlignLeft);
  for (auto* axis : {x_labels_, y_labels_}) {
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis->setTruncateLabels(false);
    axis->setLineVisible(false);
  }
  series_.emplace(chart(), x_labels_, y_labels_, direction);
  add_action(this, "copy_image", tr("Copy the image"), QKeySequence::Copy,
             [this] { QApplication::clipboard()->setPixmap(grab()); });
  add_action(this, "save_image", tr("Save the image…"), QKeySequence("Ctrl+E"), [this] {
    QBuffer png;
    grab().save(&png, "PNG");
    save_as(this, "chart.png", png.data().toStdString());
  });
}

void ChartView::allow_zoom(RubberBand band) {
  setRubberBand(band);
  setFocusPolicy(Qt::StrongFocus);
  add_action(this, "zoom_in", tr("Zoom in"), Qt::Key_Plus,
             [this] { zoom_by(zoom_step, scale_.plot.center()); });
  add_action(this, "zoom_out", tr("Zoom out"), Qt::Key_Minus,
             [this] { zoom_by(1 / zoom_step, scale_.plot.center()); });
  add_action(this, "zoom_reset", tr("Show all"), Qt::Key_0, [this] {
    scale_ = {drawing_.x, drawing_.y};
    show_drawing();
  });
}

void ChartView::redraw() {
  const auto range = [](const Drawing::Axis& axis) {
    return std::tuple(axis.low, axis.high, axis.is_log, axis.first_night, axis.unit);
  };
  const auto before = std::pair(range(drawing_.x), range(drawing_.y));
  drawing_ = draw();
  if (before != std::pair(range(drawing_.x), range(drawing_.y))) scale_ = {drawing_.x, drawing_.y};
  show_drawing();
}

QRectF ChartView::plot_for(const std::vector<Tick>& heights) const {
  const QFontMetrics metrics(small_font());
  int left = std::min(widest_label(drawing_.left_labels), width() * 2 / 5);
  for (const auto& tick : heights)
    left = std::max(left, metrics.horizontalAdvance(tick.text) + gap);
  const int right = std::max(std::min(widest_label(drawing_.right_labels), width() / 3), 3 * gap);
  int top = 2 * gap;
  int bottom = drawing_.x.unit == Drawing::Axis::Unit::none ? gap : metrics.height() + 3 * gap;
  if (!drawing_.y.title.isEmpty()) top += metrics.height() + gap;
  if (!drawing_.x.title.isEmpty()) bottom += metrics.height();
  return QRectF(viewport()->rect()).adjusted(left + 2 * gap, top, -right - 3 * gap, -bottom);
}

void ChartView::show_drawing() {
  const int digits_a_tick = scale_.x.unit == Drawing::Axis::Unit::nights ? 13 : 8;
  constexpr int lines_a_tick = 3;
  constexpr int most_ticks = 10;
  if (!isVisible()) return;
  const auto heights = ticks_of(
      scale_.y, std::clamp(height() / (lines_a_tick * fontMetrics().height()), 2, most_ticks));
  scale_.plot = plot_for(heights);
  if (!scale_.plot.isValid()) return;
  setBackgroundBrush(colour(Surface::card));
  chart()->setPlotArea(scale_.plot);
  series_->show(drawing_, scale_);
  const int across = static_cast<int>(scale_.plot.width()) /
                     (digits_a_tick * fontMetrics().horizontalAdvance('0'));
  label_axis(*x_labels_, scale_.x, ticks_of(scale_.x, std::clamp(across, 2, most_ticks)));
  label_axis(*y_labels_, scale_.y, heights);
  show_labels();
}

void ChartView::add_label(const Drawing::Label& label, QPointF pixel, int most_width) {
  constexpr qreal above_series = 100;
  auto font = small_font();
  font.setBold(label.is_bold);
  auto* item = labels_.emplace_back(new QGraphicsSimpleTextItem(
      fit_name(label.text, {}, QFontMetrics(font), most_width), chart()));
  item->setFont(font);
  item->setBrush(label.colour);
  item->setZValue(above_series);
  const auto size = item->boundingRect().size();
  QPointF corner_at = pixel - QPointF(size.width() / 2, size.height() / 2);
  if (label.side.testFlag(Qt::AlignRight)) corner_at.setX(pixel.x() + 1.5 * gap);
  if (label.side.testFlag(Qt::AlignLeft)) corner_at.setX(pixel.x() - size.width() - 1.5 * gap);
  if (label.side.testFlag(Qt::AlignTop)) corner_at.setY(pixel.y() - size.height() - gap / 2.0);
  if (label.side.testFlag(Qt::AlignBottom)) corner_at.setY(pixel.y() + gap / 2.0);
  corner_at.setX(std::max(std::min(corner_at.x(), width() - size.width()), 0.0));
  item->setPos(corner_at.toPoint());
}

void ChartView::show_labels() {
  qDeleteAll(std::exchange(labels_, {}));
  const auto& plot = scale_.plot;
  const int line = QFontMetrics(small_font()).height();
  for (const auto& label : drawing_.labels) {
    if (const auto pixel = pixel_of(label.at); plot.adjusted(-1, -1, 1, 1).contains(pixel))
      add_label(label, pixel, width());
  }
  for (auto label : drawing_.left_labels) {
    label.side = Qt::AlignLeft;
    add_label(label, {plot.left(), pixel_of(label.at).y()},
              static_cast<int>(plot.left()) - 2 * gap + 1);
  }
  // From the bottom up, each stays clear of the one below, and leaves room for those above.
  auto right = drawing_.right_labels;
  std::ranges::stable_sort(right, {}, [](const Drawing::Label& label) { return label.at.y(); });
  double below = plot.bottom() + line;
  for (auto above = std::ssize(right); const auto& label : right) {
    below = std::min(below - line, std::max(pixel_of(label.at).y(),
                                            plot.top() + static_cast<double>(--above * line)));
    add_label(label, {plot.right() + gap, below},
              width() - static_cast<int>(plot.right()) - 3 * gap + 1);
  }
  add_label({.text = drawing_.y.title,
             .colour = colour(Tone::muted),
             .side = Qt::AlignRight | Qt::AlignBottom},
            {-1.5 * gap, 0}, width());
  add_label({.text = drawing_.x.title, .colour = colour(Tone::muted), .side = Qt::AlignTop},
            QPointF(plot.center().x(), height()), width());
}

void ChartView::adopt_zoom() {
  scale_.x = within(drawing_.x, *x_labels_);
  scale_.y = within(drawing_.y, *y_labels_);
  show_drawing();
}

void ChartView::zoom_by(double factor, QPointF centre) {
  const auto& plot = scale_.plot;
  QRectF part(centre + (plot.topLeft() - centre) * factor, plot.size() * factor);
  if (rubberBand() == HorizontalRubberBand)
    part = {part.left(), plot.top(), part.width(), plot.height()};
  chart()->zoomIn(part);
  adopt_zoom();
}

std::optional<std::size_t> ChartView::target_at(QPoint point) const {
  double least = 5 * gap;
  std::optional<std::size_t> nearest;
  for (const auto& target : drawing_.targets) {
    const auto area =
        QRectF(pixel_of(target.area.topLeft()), pixel_of(target.area.bottomRight())).normalized();
    if (area.contains(point)) return target.id;
    const double distance = (area.center() - point).manhattanLength();
    if (distance >= least) continue;
    least = distance;
    nearest = target.id;
  }
  return nearest;
}

bool ChartView::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QChartView::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const auto target = target_at(help->pos());
  QToolTip::showText(help->globalPos(), target ? tooltip(tip_of(*target)) : QString(), this);
  return true;
}

void ChartView::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  pressed_ = event->pos();
  QChartView::mousePressEvent(event);
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;  // Qt Charts would zoom out
  QChartView::mouseReleaseEvent(event);
  if ((event->pos() - pressed_).manhattanLength() >= QApplication::startDragDistance())
    return adopt_zoom();
  show_drawing();  // undoes the zoom of a tiny drag
  if (const auto target = target_at(event->pos())) Q_EMIT picked(*target);
}

void ChartView::wheelEvent(QWheelEvent* event) {
  if (rubberBand() != NoRubberBand)
    zoom_by(std::pow(zoom_step, event->angleDelta().y() /
                                    static_cast<double>(QWheelEvent::DefaultDeltasPerStep)),
            event->position());
}

void ChartView::keyPressEvent(QKeyEvent* event) {
  const double across = scale_.plot.width() / 5;
  const double up = scale_.plot.height() / 5;
  const std::map<int, QPointF> shifts{{Qt::Key_Left, {-across, 0}},
                                      {Qt::Key_Right, {across, 0}},
                                      {Qt::Key_Up, {0, up}},
                                      {Qt::Key_Down, {0, -up}}};
  const auto shift = shifts.find(event->key());
  if (shift == shifts.end()) return event->ignore();
  chart()->scroll(shift->second.x(), shift->second.y());
  adopt_zoom();
}

void ChartView::resizeEvent(QResizeEvent* event) {
  QChartView::resizeEvent(event);
  redraw();
}

void ChartView::showEvent(QShowEvent* event) {
  QChartView::showEvent(event);
  redraw();
}

void ChartView::changeEvent(QEvent* event) {
  QChartView::changeEvent(event);
  if (event->type() == QEvent::StyleChange && isVisible()) redraw();
}

void ChartView::drawForeground(QPainter* painter, const QRectF& /*area*/) {
  if (!hasFocus() || !window()->testAttribute(Qt::WA_KeyboardFocusChange)) return;
  painter->setPen(colour(Tone::accent));
  painter->drawRoundedRect(sceneRect().adjusted(1, 1, -1, -1), gap, gap);
}

}  // namespace overrun::ui
