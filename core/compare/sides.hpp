#pragma once

#include <map>
#include <set>
#include "model/filter.hpp"
#include "model/history.hpp"

// From what the user asks for to the two sides of a comparison.
namespace overrun {

/// A text that matches a build's name is a glob, even if it holds `,` or `=`.
Selector selector_for(const std::string& text, const std::vector<SubmissionPtr>& submissions);

/// The days that hold both sides: `window`, or `window_days` next to a date that a selector names.
/// The filter's dates override them.
DayRange days_to_compare(const Selector& a, const Selector& b, DayRange window, int window_days,
                         const Filter& filter);

/// The values that each facet has in some builds, with `site` among the facets.
using FacetValues = std::map<std::string, std::set<std::string>>;

/// Selector texts for the last two values of the most telling facet that has two.
std::optional<std::pair<std::string, std::string>> suggest_sides(FacetValues values);

}  // namespace overrun
