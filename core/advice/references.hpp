#pragma once

#include "advice/build_table.hpp"
#include "timing/forecast/cross_build.hpp"
#include "timing/risk.hpp"

#include <deque>

namespace overrun {

/// The case times of one test at all its sites, for each to borrow from the others.
class References {
 public:
  References(const std::vector<Risk>& builds, const BuildTable& table, const CaseCatalog& catalog);

  /// Those worth asking about a build, most similar first. Every case that finished anywhere has a
  /// time in one of them, under the name that it has in that build.
  std::vector<const ReferenceTimes*> most_similar(const Risk& risk) const;
  std::vector<const ReferenceTimes*> of_build(const std::string& build) const;

  /// Those that mean the same in every build.
  const std::set<std::string>& case_names() const { return case_names_; }
  /// The cases that a build ran until its cases changed, and has not run since.
  const std::set<std::string>& retired_cases() const { return retired_cases_; }
  /// Whether some run listed every case.
  bool has_whole_run() const;

 private:
  struct Entry {
    ReferenceTimes times;
    const BuildTable::Position* position = nullptr;  // one for each build
    /// It is from before a step, and the site's present times tell of all its cases.
    bool is_superseded = false;
    /// No entry before it names, or has a time for, one of its cases.
    bool adds_a_case = false;
  };

  void add_site(const std::string& build, const SiteRisk& site);

  const ReferenceTimes* in_names_of(const std::string& build, const ReferenceTimes& times) const;

  const BuildTable& table_;
  const CaseCatalog& catalog_;
  mutable std::deque<ReferenceTimes> translations_;
  std::vector<Entry> entries_;
  std::set<std::string> case_names_;
  std::set<std::string> retired_cases_;
};

}  // namespace overrun
