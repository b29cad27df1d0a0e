#include "compare/sides.hpp"
#include <algorithm>

namespace overrun {
namespace {

DayRange days_of_side(const Selector& side, DayRange window, int window_days) {
  const auto named = side.days();
  const bool has_first = named.first != DayRange::all().first;
  const bool has_last = named.last != DayRange::all().last;
  if (has_first && has_last) return named;
  if (has_first) return {named.first, named.first + Days(window_days - 1)};
  if (has_last) return DayRange::ending(named.last, window_days);
  return window;
}

}  // namespace

Selector selector_for(const std::string& text, const std::vector<SubmissionPtr>& submissions) {
  for (const auto& submission : submissions) {
    if (glob_matches(text, submission->build)) return Selector::of_builds(text);
  }
  return Selector(text);
}

DayRange days_to_compare(const Selector& a, const Selector& b, DayRange window, int window_days,
                         const Filter& filter) {
  const auto of_a = days_of_side(a, window, window_days);
  const auto of_b = days_of_side(b, window, window_days);
  return {filter.from.value_or(std::min(of_a.first, of_b.first)),
          filter.to.value_or(std::max(of_a.last, of_b.last))};
}

std::optional<std::pair<std::string, std::string>> suggest_sides(FacetValues values) {
  values["cuda"].erase(std::string(unknown_version));
  for (const std::string name : {"cuda", "mode", "compiler", "site"}) {
    const auto& known = values[name];
    if (known.size() > 1)
      return std::pair(name + "=" + *std::next(known.rbegin()), name + "=" + *known.rbegin());
  }
  return std::nullopt;
}

}  // namespace overrun
