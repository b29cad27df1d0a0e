#pragma once

#include "timing/parameters.hpp"

#include <span>

// The next of a test's times, from those before. All values are logarithms of seconds, or
// differences of such.
namespace overrun {

using Levels = std::span<const double>;  // oldest first

/// What a project's other tests tell of one build's noise.
struct Noise {
  double usual_change = parameters::next_runs::usual_change;  // from one run to the next
  /// By how much each side of the interval had to be stretched to hold for the project so far.
  double stretch_above = 1;
  double stretch_below = 1;
};

/// How far the 90% interval reaches either side of the median.
struct Spread {
  double above = 0;
  double below = 0;
};

/// The median of the last runs, in which newer ones weigh more.
double recent_level(Levels levels);

/// Real times have heavy tails, mostly above, and trouble comes in spells. So each side follows the
/// farthest that the test has lately strayed that way, and no standard deviation.
Spread spread_around(double level, Levels levels, const Noise& noise);

/// The size of a change from one run to the next. One wild run counts as no more than a large one.
double change_between(double earlier, double later);

}  // namespace overrun
