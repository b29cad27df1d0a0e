#pragma once

#include "sources/cdash/cdash_filters.hpp"
#include "sources/url.hpp"

namespace overrun {

/// What a pasted CDash address points to.
struct CdashLink {
  std::string base;  // the server's root, without a final slash
  std::string project;
  std::optional<std::int64_t> project_id;
  std::optional<std::int64_t> build;
  std::optional<std::int64_t> test;
  std::optional<std::int64_t> parent;
  std::optional<std::pair<std::string, std::string>> only_build;  // site and name, once resolved
  std::optional<Day> first_day;
  std::optional<Day> last_day;
  CdashFilters build_filters;  // of a dashboard
  CdashFilters test_filters;   // of a query, or of a build's list of tests
  std::string build_options;   // `&subproject=`, `&buildgroup=`
  std::string row_limit;       // `&limit=`

  bool selects_builds() const { return !build_filters.empty() || !build_options.empty() || parent; }
  bool selects_subproject() const { return contains(build_options, "subproject"); }
};

/// Empty if the address has the form of no CDash page.
std::optional<CdashLink> read_cdash_link(const Url& url);

}  // namespace overrun
