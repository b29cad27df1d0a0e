#pragma once

#include "workspace/failures.hpp"

namespace overrun {

// Issue links and expected builds, and TriBITS's files for them.

void link_issue(Workspace& workspace, const FailureGroup& group, const std::string& url,
                const std::string& note);
/// Returns how many links there were.
std::size_t unlink_issue(Workspace& workspace, const std::string& url_or_label);
void unlink_group(Workspace& workspace, const FailureGroup& group);
std::vector<IssueLink> issue_links(Workspace& workspace, const Filter& filter);
/// Adds to the links. Returns how many the file holds.
std::size_t import_issue_links(Workspace& workspace, const Filter& filter, const Path& file);
/// A link to a signature becomes a row for each test, build and site that now shows it.
std::string export_issue_links(Workspace& workspace, const Filter& filter);

/// Replaces the project's list. Returns its length.
std::size_t import_expected_builds(Workspace& workspace, const Filter& filter,
                                   const std::vector<Path>& files);
void clear_expected_builds(Workspace& workspace, const Filter& filter);
/// Without a list, the builds that reported in the window.
std::string export_expected_builds(Workspace& workspace, const Filter& filter);

}  // namespace overrun
