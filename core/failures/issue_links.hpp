#pragma once

#include "failures/failure_groups.hpp"

namespace overrun {

/// Links that cover the group in any build. They follow it to other tests only if its signature is
/// telling enough that they cannot hide an unrelated failure.
std::vector<IssueLink> links_to_issue(const FailureGroup& group, const std::string& url,
                                      const std::string& note);

/// Gives each failure the last of the links that covers it.
void attach_issues(std::vector<Failure>& failures, const std::vector<IssueLink>& links);

/// TriBITS's file has no column for the note, so an imported link takes that of its stored twin.
void keep_notes(std::vector<IssueLink>& imported, const std::vector<IssueLink>& stored);

/// Links as TriBITS needs them, one for each site, build and test. A link to a signature becomes
/// one for each of those that now shows it.
std::vector<IssueLink> links_by_test(const std::vector<IssueLink>& links,
                                     const std::vector<FailureGroup>& groups);

}  // namespace overrun
