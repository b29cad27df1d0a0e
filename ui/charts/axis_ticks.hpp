#pragma once

#include "charts/drawing.hpp"

namespace overrun::ui {

/// A value as the chart holds it: its logarithm, on a log scale.
double scaled(const Drawing::Axis& axis, double value);
double unscaled(const Drawing::Axis& axis, double value);

struct Tick {
  double value = 0;
  QString text;
};
/// Round values within the axis's range, about `most` of them or fewer.
std::vector<Tick> ticks_of(const Drawing::Axis& axis, int most);

}  // namespace overrun::ui
