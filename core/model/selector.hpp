#pragma once

#include <optional>
#include <vector>
#include "base/time.hpp"
#include "model/facets.hpp"

namespace overrun {

/// Picks submissions: terms joined by commas, all of which must hold. A term is a build glob,
/// `site=GLOB`, `before=DATE`, `since=DATE` or `FACET=VALUE`.
class Selector {
 public:
  /// Selects everything.
  Selector() = default;
  /// Throws UsageError.
  explicit Selector(std::string_view text);
  /// For a name that holds `,` or `=`, as those of Jenkins's matrix jobs do.
  static Selector of_builds(const std::string& glob);

  bool has(const std::string& build, const std::string& site, const Facets& facets) const;
  const Facets& facets() const { return facets_; }
  const std::string& site() const { return site_; }
  DayRange days() const { return days_; }
  bool is_dated() const;

 private:
  std::vector<std::string> builds_;
  std::string site_;
  Facets facets_;
  DayRange days_ = DayRange::all();
};

}  // namespace overrun
