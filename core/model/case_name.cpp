#include "model/case_name.hpp"

#include <algorithm>

namespace overrun {

std::vector<bool> preferred_twins(const std::vector<CaseName>& twins, const Names& type_order) {
  for (const auto role : {&CaseName::offset, &CaseName::scalar, &CaseName::ordinal,
                          &CaseName::layout, &CaseName::space}) {
    std::vector<std::vector<std::ptrdiff_t>> ranks;
    for (const auto& twin : twins) {
      auto& rank = ranks.emplace_back();
      for (const auto& type : split(twin.*role, ",")) {
        rank.push_back(std::ranges::find(type_order, type) - type_order.begin());
      }
      rank.push_back(std::ssize(type_order));  // a missing type ranks as an unlisted one
    }
    if (std::ranges::adjacent_find(ranks, std::ranges::not_equal_to()) == ranks.end()) continue;
    const auto best = *std::ranges::min_element(ranks);
    std::vector<bool> preferred;
    for (const auto& rank : ranks) preferred.push_back(rank == best);
    return preferred;
  }
  return std::vector<bool>(twins.size(), false);
}

std::string backend_of_suite(std::string_view case_name) {
  const auto suite = lower(case_name.substr(0, case_name.find('.')));
  return has({"serial", "openmp", "threads", "cuda", "hip", "sycl"}, suite) ? suite : "";
}

}  // namespace overrun
