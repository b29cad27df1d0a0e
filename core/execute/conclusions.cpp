#include "execute/conclusions.hpp"
#include <tuple>

namespace overrun {
namespace {

bool measured_together(const Measurement& a, const Measurement& b) {
  return std::tie(a.runner, a.sizes, a.started) == std::tie(b.runner, b.sizes, b.started);
}

OffsetRatio::Verdict offset_verdict(double low, double high) {
  if (low > least_offset_ratio || high < 1 / least_offset_ratio)
    return OffsetRatio::Verdict::matters;
  if (high <= least_offset_ratio && low >= 1 / least_offset_ratio)
    return OffsetRatio::Verdict::alike;
  return OffsetRatio::Verdict::unclear;
}

OffsetRatio offset_ratio(const Measurement& narrow, const Measurement& wide) {
  OffsetRatio ratio{.value = *wide.seconds / *narrow.seconds};
  if (!narrow.low || !narrow.high || !wide.low || !wide.high) return ratio;
  ratio.low = *wide.low / *narrow.high;
  ratio.high = *wide.high / *narrow.low;
  ratio.verdict = offset_verdict(ratio.low, ratio.high);
  return ratio;
}

std::optional<OffsetRatio> library_offsets(const Measurement& ours,
                                           const std::vector<Measurement>& all) {
  for (const auto& wide : all) {
    if (!wide.is_baseline || wide.offset != "size_t" || !wide.seconds ||
        !measured_together(ours, wide))
      continue;
    for (const auto& narrow : all) {
      if (narrow.variant == wide.variant && narrow.offset == "int" && narrow.seconds &&
          measured_together(narrow, wide))
        return offset_ratio(narrow, wide);
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<ReplayConclusion> conclusions(const std::vector<Measurement>& measurements) {
  std::vector<ReplayConclusion> all;
  for (const auto& ours : measurements) {
    if (!ours.seconds || ours.is_baseline || ours.offset == "size_t") continue;
    ReplayConclusion conclusion{ours.runner, ours.ran_on.device, ours.sizes};
    const Measurement* quickest = nullptr;
    for (const auto& other : measurements) {
      if (!other.seconds || !measured_together(ours, other)) continue;
      if (other.is_baseline && other.offset == ours.offset &&
          (quickest == nullptr || other.seconds < quickest->seconds))
        quickest = &other;
      if (other.offset == "size_t" && other.variant == ours.variant)
        conclusion.offsets.push_back(offset_ratio(ours, other));
    }
    conclusion.library_offsets = library_offsets(ours, measurements);
    if (quickest != nullptr)
      conclusion.baseline = BaselineRatio{quickest->variant, *quickest->seconds / *ours.seconds};
    if (conclusion.baseline || !conclusion.offsets.empty()) all.push_back(std::move(conclusion));
  }
  return all;
}

}  // namespace overrun
