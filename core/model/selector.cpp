#include "model/selector.hpp"
#include <algorithm>
#include "base/error.hpp"
#include "base/text.hpp"

namespace overrun {
namespace {

/// `8` stands for `8.0` and `gcc` for `gcc-12`. `none` stands for a facet that is absent.
bool value_matches(const std::string& wanted, const std::string& value) {
  if (value.empty()) return wanted == "none";
  return any_glob_matches({wanted, wanted + ".*", wanted + "-*"}, lower(value));
}

}  // namespace

Selector::Selector(std::string_view text) {
  for (const auto& term : split(text, ",")) {
    const auto equals = term.find('=');
    if (equals == std::string::npos) {
      if (!trim(term).empty()) builds_.emplace_back(trim(term));
      continue;
    }
    const auto key = lower(trim(term.substr(0, equals)));
    const std::string value(trim(term.substr(equals + 1)));
    if (key.empty() || value.empty()) throw UsageError("'{}' needs the form facet=value", term);
    if (key == "before" || key == "since") {
      const auto day = parse_day(value);
      if (!day) throw UsageError("'{}' needs a date of the form YYYY-MM-DD", term);
      (key == "before" ? days_.last : days_.first) = key == "before" ? *day - Days(1) : *day;
    } else if (key == "build") {
      builds_.push_back(value);
    } else if (key == "site") {
      site_ = value;
    } else {
      facets_[key] = lower(value);
      if (key == "backend" && facets_[key] == "rocm")
        facets_[key] = "hip";  // one backend, two names
    }
  }
}

Selector Selector::of_builds(const std::string& glob) {
  Selector selector;
  selector.builds_ = {glob};
  return selector;
}

bool Selector::has(const std::string& build, const std::string& site, const Facets& facets) const {
  return (site_.empty() || glob_matches(site_, site)) &&
         std::ranges::all_of(builds_,
                             [&](const auto& glob) { return glob_matches(glob, build); }) &&
         std::ranges::all_of(facets_, [&](const auto& wanted) {
           return value_matches(wanted.second, facet(facets, wanted.first));
         });
}

bool Selector::is_dated() const {
  return days_.first != DayRange::all().first || days_.last != DayRange::all().last;
}

}  // namespace overrun
