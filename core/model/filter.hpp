#pragma once

#include "base/text.hpp"
#include "base/time.hpp"
#include "model/selector.hpp"

namespace overrun {

/// Which rows a question is about. An empty text selects everything.
struct Filter {
  std::string project;
  std::string build;  // globs
  std::string site;
  std::string test;
  std::string status;
  std::optional<Day> from;
  std::optional<Day> to;
  Selector facets;

  bool has_build(std::string_view name) const { return selects(build, name); }
  bool has_site(std::string_view name) const { return selects(site, name); }
  bool has_test(std::string_view name) const { return selects(test, name); }
  bool has_status(std::string_view name) const { return status.empty() || status == name; }
  DayRange days() const {
    return {from.value_or(DayRange::all().first), to.value_or(DayRange::all().last)};
  }

 private:
  static bool selects(std::string_view glob, std::string_view name) {
    return glob.empty() || glob_matches(glob, name);
  }
};

}  // namespace overrun
