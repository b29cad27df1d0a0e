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

/// A different mode outweighs all other facets together, and a backend any one other.
int weight_of_facet(std::string_view name) {
  constexpr int mode_weight = 20;
  constexpr int backend_weight = 2;
  if (name == "mode") return mode_weight;
  return name == "backend" ? backend_weight : 1;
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
  number_facets();
}

void BuildTable::number_facets() {
  std::map<std::string, std::map<std::string, std::size_t>> numbers;  // by facet and value
  for (const auto& [build, rule] : rules_) {
    positions_[build] = {};
    for (const auto& [name, value] : rule.facets) numbers[name];
  }
  for (auto& [name, by_value] : numbers) {
    weights_.push_back(weight_of_facet(name));
    for (const auto& [build, rule] : rules_) {
      const auto number =
          by_value.try_emplace(facet(rule.facets, name), by_value.size()).first->second;
      positions_[build].push_back(number);
    }
  }
}

int BuildTable::distance(const Position& a, const Position& b) const {
  int sum = 0;
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    if (a[i] != b[i]) sum += weights_[i];
  }
  return sum;
}

}  // namespace overrun
