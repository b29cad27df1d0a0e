#pragma once

#include "compare/comparison.hpp"
#include "workspace/listings.hpp"
#include "workspace/workspace.hpp"

namespace overrun {

/// One project's answer to "how does B differ from A?". It owns what its rows point into.
struct ProjectComparison {
  History history;
  Pairing pairing;
  Comparison comparison;
  Names notes;

  ProjectComparison() = default;
  ProjectComparison(ProjectComparison&&) = default;
};

/// One for each project that has builds on both sides; throws if none has. `a` and `b` are
/// Selector texts. The filter's test and status pick rows, and change no verdict.
std::vector<ProjectComparison> compare(Workspace& workspace, const std::string& a,
                                       const std::string& b, const Filter& filter,
                                       const Observer& observer = {});

struct CaseComparison {
  std::vector<TestHistory> cases;
  Comparison comparison;

  CaseComparison() = default;
  CaseComparison(CaseComparison&&) = default;
};

/// The result points into the submissions of `compared`.
CaseComparison compare_cases(Workspace& workspace, const ProjectComparison& compared,
                             TestHistory test);

enum class Compare { tests, cases };

/// A record for each test, or for each case of each test. Returns the notes on all projects.
Names each_comparison(Workspace& workspace, const std::string& a, const std::string& b,
                      Compare subject, const Filter& filter, const Observer& observer,
                      const RecordSink& sink);

}  // namespace overrun
