#pragma once

#include <set>
#include <vector>
#include "model/facets.hpp"

namespace overrun {

/// The value in a Separation of a facet that a build does not have.
inline constexpr std::string_view absent_facet = "none";

/// Values of one or two facets. Each failing build has one of these sets, and no passing build has.
using Separation = std::set<Facets>;

/// Every facet that separates by itself, as the data cannot choose between them; else every pair.
std::vector<Separation> find_separations(const std::vector<Facets>& failing,
                                         const std::vector<Facets>& passing);

}  // namespace overrun
