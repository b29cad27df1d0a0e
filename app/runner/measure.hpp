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
};

/// Checks each variant, times them in turns, checks them again, and writes the records.
void measure(const Variants& variants, const Bench& bench);

}  // namespace overrun::runner
