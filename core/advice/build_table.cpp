#include "advice/build_table.hpp"

#include <algorithm>

namespace overrun {
namespace {

/// Empty unless this is a CUDA debug build. An unknown version ranks below all others.
std::optional<std::vector<std::int64_t>> cuda_debug_version(const Facets& facets) {
  if (facet(facets, "mode") != "debug" || !facets.contains("cuda")) return std::nullopt;
  std::vector<std::int64_t> version;
  for (const auto& part : split(facet(facets, "cuda"), "."))
    version.push_back(parse_integer(part).value_or(-1));
  return version;
}

}  // namespace

BuildTable::BuildTable(const History& history, const Policy& policy, Calibration calibration)
    : calibration_(std::move(calibration)) {
  std::optional<std::vector<std::int64_t>> newest;
  for (const auto& submission : history.submissions) {
    if (rules_.contains(submission->build)) continue;
    const auto& rule = rules_[submission->build] = policy.for_build(submission->build);
    newest = std::max(newest, cuda_debug_version(rule.facets));
  }
  for (auto& [build, rule] : rules_) {
    if (rule.keep_all_cases) continue;
    rule.keep_all_cases =
        has(policy.keep_modes, facet(rule.facets, "mode")) ||
        (policy.keep_newest_cuda_debug && newest && cuda_debug_version(rule.facets) == newest);
  }
}

}  // namespace overrun
