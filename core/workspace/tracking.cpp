#include "workspace/tracking.hpp"
#include <algorithm>
#include <set>
#include "cache/tracking.hpp"
#include "failures/issue_links.hpp"
#include "formats/tribits_csv.hpp"

namespace overrun {
namespace {

template <typename Read>
auto read_list(const Path& file, Read read) {
  auto bytes = read_settings_file(file);
  try {
    return read(std::move(bytes));
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

Project only_project(Workspace& workspace, const Filter& filter) {
  const auto projects = workspace.projects(filter);
  if (projects.size() == 1) return projects.front();
  if (projects.empty() && !filter.project.empty()) return {filter.project};
  throw UsageError("the cache holds {}, so choose one", counted(projects.size(), "project"));
}

}  // namespace

void link_issue(Workspace& workspace, const FailureGroup& group, const std::string& url,
                const std::string& note) {
  if (trim(url).empty()) throw UsageError("an issue needs an address");
  store_issue_links(workspace.cache(), links_to_issue(group, url, note));
}

std::size_t unlink_issue(Workspace& workspace, const std::string& url_or_label) {
  auto links = list_issue_links(workspace.cache());
  std::erase_if(links, [&](const IssueLink& link) {
    return link.url != url_or_label && link.label != url_or_label;
  });
  for (const auto& link : links) remove_issue_link(workspace.cache(), link);
  return links.size();
}

void unlink_group(Workspace& workspace, const FailureGroup& group) {
  for (const auto& failure : group.failures) {
    if (failure.issue) remove_issue_link(workspace.cache(), *failure.issue);
  }
}

std::vector<IssueLink> issue_links(Workspace& workspace, const Filter& filter) {
  auto links = list_issue_links(workspace.cache());
  std::erase_if(links, [&](const IssueLink& link) {
    return !filter.project.empty() && !link.project.empty() && link.project != filter.project;
  });
  return links;
}

std::size_t import_issue_links(Workspace& workspace, const Filter& filter, const Path& file) {
  auto links = read_list(file, read_issue_trackers);
  for (auto& link : links) link.project = filter.project;
  keep_notes(links, list_issue_links(workspace.cache()));
  store_issue_links(workspace.cache(), links);
  return links.size();
}

std::string export_issue_links(Workspace& workspace, const Filter& filter) {
  const auto failures = find_failures(workspace, filter);
  return write_issue_trackers(links_by_test(issue_links(workspace, filter), failures.groups));
}

std::size_t import_expected_builds(Workspace& workspace, const Filter& filter,
                                   const std::vector<Path>& files) {
  std::vector<ExpectedBuild> builds;
  for (const auto& file : files)
    std::ranges::move(read_list(file, read_expected_builds), std::back_inserter(builds));
  const auto project = only_project(workspace, filter).name;
  if (const auto stored = list_expected_builds(workspace.cache(), project).size();
      builds.empty() && stored > 0) {
    throw Error(
        "the list has no rows, so the stored one with {} is kept; `overrun expected clear` empties "
        "it",
        counted(stored, "build"));
  }
  replace_expected_builds(workspace.cache(), project, builds);
  return list_expected_builds(workspace.cache(), project).size();
}

void clear_expected_builds(Workspace& workspace, const Filter& filter) {
  replace_expected_builds(workspace.cache(), only_project(workspace, filter).name, {});
}

std::string export_expected_builds(Workspace& workspace, const Filter& filter) {
  const auto project = only_project(workspace, filter);
  auto builds = list_expected_builds(workspace.cache(), project.name);
  if (builds.empty()) {
    std::set<Names> seen;
    for (const auto& night :
         workspace.selected_nights(filter, project.name, workspace.window(project, filter))) {
      if (seen.insert({night->site, night->build}).second)
        builds.push_back({night->group, night->site, night->build});
    }
  }
  return write_expected_builds(builds);
}

}  // namespace overrun
