#pragma once

#include "base/time.hpp"

#include <QBrush>
#include <QColor>
#include <QList>
#include <QRectF>
#include <QString>

#include <optional>
#include <vector>

namespace overrun::ui {

/// What a chart shows, in the units of its axes.
struct Drawing {
  struct Axis {
    enum class Unit { seconds, nights, count, none };
    Unit unit = Unit::seconds;
    double low = 0;
    double high = 1;
    bool is_log = false;
    double least = 0.01;  // on a log scale, smaller values are drawn here
    Day first_night{};    // at 0
    QString title;

    static Axis of(DayRange days) {
      return {.unit = Unit::nights,
              .low = -0.5,
              .high = std::max(days.length(), 1) - 0.5,
              .first_night = days.first};
    }
    double place_of(Day day) const { return static_cast<double>((day - first_night).count()); }
  };
  struct Line {
    QList<QPointF> points;  // from left to right
    QColor colour;
    qreal width = 1;
    Qt::PenStyle style = Qt::SolidLine;
  };
  enum class Shape { dot, triangle, diamond, ring };
  struct Marks {
    QList<QPointF> points;
    QColor colour;
    Shape shape = Shape::dot;
    qreal size = 6;
  };
  /// One layer of the stacked bars that stand at 0, 1, 2 and so on.
  struct Bars {
    QList<qreal> values;
    QBrush brush;
  };
  struct Band {
    QList<QPointF> low;
    QList<QPointF> high;
    QColor colour;
  };
  struct Label {
    QPointF at;  // in a margin, only the height counts
    QString text;
    QColor colour;
    Qt::Alignment side = Qt::AlignRight | Qt::AlignVCenter;  // of the point
    bool is_bold = false;
  };
  /// What can be pointed at. A point has an empty area.
  struct Target {
    QRectF area;
    std::size_t id = 0;
  };

  Axis x;
  Axis y;
  Band band;
  std::vector<Bars> bars;
  std::vector<Line> lines;
  std::vector<Marks> marks;
  std::vector<Label> labels;
  std::vector<Label> left_labels;
  std::vector<Label> right_labels;
  std::vector<Target> targets;  // of two that are equally near, the first wins
};

}  // namespace overrun::ui
