#pragma once

#include "model/filter.hpp"

#include <QVariantMap>

namespace overrun::ui {

/// Which results the window is about: the one filter of all pages.
struct View {
  bool is_sample = false;
  std::string project;  // empty for the one whose results arrived last
  int nights = 0;       // up to the last; 0 for the policy's window
  std::optional<Day> from;
  std::optional<Day> to;
  Names chips;  // each `build=GLOB`, `site=GLOB`, `test=GLOB` or `FACET=VALUE`

  /// `last_day` is the project's. Throws UsageError for a chip that is none of those.
  Filter filter(Day last_day) const;
  /// Whether it shows the project's latest nights, in all builds.
  bool shows_all() const { return chips.empty() && nights == 0 && !from && !to; }
  /// With this chip in place of any of its kind.
  View with_chip(const std::string& chip) const;

  QVariantMap saved() const;
  static View restore(const QVariantMap& saved);
  bool operator==(const View&) const = default;
};

}  // namespace overrun::ui
