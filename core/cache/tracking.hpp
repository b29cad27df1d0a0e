#pragma once

#include <vector>
#include "cache/cache.hpp"
#include "model/tracking.hpp"

namespace overrun {

// What the user says about failures and builds. A sync never changes it.

std::vector<IssueLink> list_issue_links(Cache& cache);
/// Each replaces the link that covers just the same failures.
void store_issue_links(Cache& cache, const std::vector<IssueLink>& links);
void remove_issue_link(Cache& cache, const IssueLink& link);

std::vector<ExpectedBuild> list_expected_builds(Cache& cache, const std::string& project);
void replace_expected_builds(Cache& cache, const std::string& project,
                             const std::vector<ExpectedBuild>& builds);

}  // namespace overrun
