#include "failures/separation.hpp"
#include <algorithm>
#include <optional>
#include "base/text.hpp"

namespace overrun {
namespace {

Facets values_of(const Names& names, const Facets& facets) {
  Facets values;
  for (const auto& name : names) {
    values[name] = absent_facet;
    if (facets.contains(name)) values[name] = facet(facets, name);
  }
  return values;
}

std::optional<Separation> separation_by(const Names& names, const std::vector<Facets>& failing,
                                        const std::vector<Facets>& passing) {
  Separation values;
  for (const auto& facets : failing) values.insert(values_of(names, facets));
  for (const auto& facets : passing) {
    if (values.contains(values_of(names, facets))) return std::nullopt;
  }
  if (values.size() == 1 || names == Names{"site"}) return values;
  // Several pairs of values, or a value for each failing build, merely list the builds.
  if (names.size() > 1 || values.size() == failing.size()) return std::nullopt;
  return values;
}

bool rests_on_absent_facet(const Separation& separation) {
  for (const auto& values : separation) {
    for (const auto& [name, value] : values) {
      if (value == absent_facet) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<Separation> find_separations(const std::vector<Facets>& failing,
                                         const std::vector<Facets>& passing) {
  if (failing.empty() || passing.empty()) return {};
  std::set<std::string> names;
  for (const auto* side : {&failing, &passing}) {
    for (const auto& facets : *side) {
      for (const auto& [name, value] : facets) names.insert(name);
    }
  }
  std::vector<Separation> found;
  const auto try_facets = [&](const Names& tried) {
    if (auto separation = separation_by(tried, failing, passing))
      found.push_back(std::move(*separation));
  };
  for (const auto& name : names) try_facets({name});
  if (found.empty()) {
    for (const auto& first : names) {
      for (auto second = names.upper_bound(first); second != names.end(); ++second)
        try_facets({first, *second});
    }
  }
  // What a build's name leaves unsaid is the weakest of explanations.
  if (!std::ranges::all_of(found, rests_on_absent_facet))
    std::erase_if(found, rests_on_absent_facet);
  return found;
}

}  // namespace overrun
