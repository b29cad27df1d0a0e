#include "charts/axis_ticks.hpp"

#include "widgets/words.hpp"

#include <QObject>

#include <cmath>

namespace overrun::ui {
namespace {

using Unit = Drawing::Axis::Unit;

/// The next 1, 2, 5 or 10 times a power of ten.
double round_step(double least) {
  const double unit = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * unit >= least) return factor * unit;
  }
  return 10 * unit;
}

QString tick_text(const Drawing::Axis& axis, double value) {
  constexpr double nights_without_a_year = 200;
  constexpr int digits = 6;
  if (axis.unit == Unit::nights) {
    const auto day = axis.first_night + Days(std::lround(value));
    return axis.high - axis.low > nights_without_a_year ? date_label(day) : night_label(day);
  }
  if (axis.unit == Unit::count) return QString::number(value, 'g', digits);
  if (value == 0 || value >= 0.1) return QObject::tr("%1 s").arg(value, 0, 'g', digits);
  if (value >= 1e-3) return QObject::tr("%1 ms").arg(value * 1e3, 0, 'g', digits);
  return QObject::tr("%1 µs").arg(value * 1e6, 0, 'g', digits);
}

}  // namespace

double scaled(const Drawing::Axis& axis, double value) {
  return axis.is_log ? std::log10(std::max(value, axis.least)) : value;
}

double unscaled(const Drawing::Axis& axis, double value) {
  return axis.is_log ? std::pow(10, value) : value;
}

std::vector<Tick> ticks_of(const Drawing::Axis& axis, int most) {
  std::vector<Tick> ticks;
  if (axis.unit == Unit::none) return ticks;
  const double low = scaled(axis, axis.low);
  const double high = scaled(axis, axis.high);
  const auto add = [&](double value) {
    if (value >= unscaled(axis, low) && value <= axis.high)
      ticks.push_back({value, tick_text(axis, value)});
  };
  if (axis.is_log && high - low > 1) {
    const int step = static_cast<int>((high - low) / most) + 1;
    for (auto power = static_cast<int>(std::floor(low)); power <= high; power += step) {
      add(std::pow(10, power));
      if (2 * (high - low) < most) add(3 * std::pow(10, power));
    }
    return ticks;
  }
  const double least = (axis.high - axis.low) / most;
  double step = round_step(least);
  if (axis.unit == Unit::nights) step = std::ceil(least);
  if (axis.unit == Unit::count) step = round_step(std::max(least, 1.0));
  for (int i = 0; i <= most; ++i) add((std::ceil(axis.low / step) + i) * step);
  return ticks;
}

}  // namespace overrun::ui
