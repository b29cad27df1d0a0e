#pragma once

#include <string_view>
#include <vector>
#include "model/tracking.hpp"

namespace overrun {

// The two lists of TriBITS's cdash_analyze_and_report.py. The readers' errors name the line.

std::vector<ExpectedBuild> read_expected_builds(std::string bytes);
std::vector<IssueLink> read_issue_trackers(std::string bytes);
std::string write_expected_builds(const std::vector<ExpectedBuild>& builds);
std::string write_issue_trackers(const std::vector<IssueLink>& links);

}  // namespace overrun
