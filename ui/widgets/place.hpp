#pragma once

#include "base/time.hpp"

#include <optional>
#include <string>

namespace overrun::ui {

enum class PageId {
  overview,
  timeouts,
  failures,
  builds,
  tests,
  compare,
  replay,
  changes,
  test,
  start
};

/// A page, and the row on it. A page that has no such row stays as it is.
struct Place {
  PageId page = PageId::overview;
  std::string test;
  std::string build;
  std::string item;  // what else the page lists: a case, a package, a piece of news
  std::optional<Day> night;

  bool operator==(const Place&) const = default;
};

}  // namespace overrun::ui
