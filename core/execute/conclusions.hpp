#pragma once

#include "model/replay.hpp"

namespace overrun {

/// Offset types whose times are within this factor are alike.
inline constexpr double least_offset_ratio = 1.1;

/// The time with size_t offsets over that with int.
struct OffsetRatio {
  enum class Verdict { too_few_samples, matters, alike, unclear };

  Verdict verdict = Verdict::too_few_samples;
  double value = 1;
  double low = 0;  // the interval is not known from too few samples
  double high = 0;
};

/// The stand-in's speed over that of the quickest library routine.
struct BaselineRatio {
  std::string baseline;
  double speed = 1;
};

/// How one of our variants compares with the others of its runner and sizes.
struct ReplayConclusion {
  std::string runner;
  std::string device;
  std::string sizes;
  std::vector<OffsetRatio> offsets;
  std::optional<OffsetRatio> library_offsets;  // in the routine of Kokkos Kernels
  std::optional<BaselineRatio> baseline;
};

std::vector<ReplayConclusion> conclusions(const std::vector<Measurement>& measurements);

}  // namespace overrun
