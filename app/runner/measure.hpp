#pragma once

#include "variant.hpp"

namespace overrun::runner {

/// What measuring needs from the machine.
struct Bench {
  struct Clock {
    double megahertz = 0;  // 0 if unknown
    std::string throttling;
  };

  std::function<void()> fence;
  std::function<void()> flush_cache;  // unset for a warm cache
  std::function<Clock()> clock = [] { return Clock{}; };
  double budget_seconds = 0;
  /// However small the budget, the variants have so long to get a first sample each.
  double least_patience_seconds = 5;
  double spent_seconds = 0;  // of the budget, on setting the variants up
};

/// Checks each variant, times them in turns, checks them again, and writes the records. Where
/// single runs are slow, it keeps to the budget by leaving out runs, and at last whole variants.
void measure(const Variants& variants, const Bench& bench);

}  // namespace overrun::runner
