#pragma once

#include "failures/failure_groups.hpp"
#include "workspace/nights.hpp"
#include "workspace/workspace.hpp"

#include <list>

namespace overrun {

/// The answer to "what broke, when, and is it fixed?". It owns what its groups point into.
struct Failures {
  std::vector<FailureGroup> groups;  // unknown ones first, then by urgency
  std::vector<BuildNights> nights;
  std::vector<History> windows;  // the failing tests in all builds, for each project
  std::list<StoredRun> latest_runs;
  std::vector<SubmissionPtr> submissions;

  Failures() = default;
  Failures(Failures&&) = default;

  /// Null for a broken job, and for a test that only a pull request has.
  const TestHistory* history_of(const Failure& failure) const;
  /// The group whose signature holds the text. Throws unless there is just one.
  const FailureGroup& only_group(std::string_view signature) const;
};

Failures find_failures(Workspace& workspace, const Filter& filter, const Observer& observer = {});

}  // namespace overrun
