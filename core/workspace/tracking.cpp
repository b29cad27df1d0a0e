#include "workspace/tracking.hpp"
#include <algorithm>
#include <set>
#include "cache/tracking.hpp"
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

void link_issue(Workspace& workspace, std::vector<IssueLink> links, const std::string& url,
                const std::string& note) {
  if (trim(url).empty()) throw UsageError("an issue needs an address");
  const auto end = url.substr(url.find_last_of("/#=") + 1);
  for (auto& link : links)
    std::tie(link.url, link.label, link.note) = std::tuple(url,
                                                           end.empty()       ? url
                                                           : all_digits(end) ? "#" + end
                                                                             : end,
                                                           note);
  store_issue_links(workspace.cache(), links);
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
  const auto stored = list_issue_links(workspace.cache());
  for (auto& link : links) {
    link.project = filter.project;
    // The file has no column for the note.
    for (const auto& old : stored) {
      if (std::tie(old.site, old.build, old.test, old.url) ==
          std::tie(link.site, link.build, link.test, link.url))
        link.note = old.note;
    }
  }
  store_issue_links(workspace.cache(), links);
  return links.size();
}

std::string export_issue_links(Workspace& workspace, const Filter& filter) {
  std::vector<IssueLink> rows;
  std::set<Names> keys;
  const auto add = [&](IssueLink link, const Names& key) {
    std::tie(link.site, link.build, link.test) = std::tie(key[0], key[1], key[2]);
    if (!has(key, "") && keys.insert(key).second) rows.push_back(std::move(link));
  };
  for (const auto& link : issue_links(workspace, filter))
    add(link, {link.site, link.build, link.test});
  const auto failures = find_failures(workspace, filter);
  for (const auto& group : failures.groups) {
    for (const auto& failure : group.failures) {
      if (!failure.issue || !failure.issue->site.empty()) continue;
      for (const auto& site : failure.sites)
        add(*failure.issue, {site, failure.build, failure.test});
    }
  }
  return write_issue_trackers(rows);
}

std::size_t import_expected_builds(Workspace& workspace, const Filter& filter,
                                   const std::vector<Path>& files) {
  std::vector<ExpectedBuild> builds;
  for (const auto& file : files)
    std::ranges::move(read_list(file, read_expected_builds), std::back_inserter(builds));
  const auto project = only_project(workspace, filter).name;
  replace_expected_builds(workspace.cache(), project, builds);
  return list_expected_builds(workspace.cache(), project).size();
}

std::string export_expected_builds(Workspace& workspace, const Filter& filter) {
  const auto project = only_project(workspace, filter);
  auto builds = list_expected_builds(workspace.cache(), project.name);
  if (builds.empty()) {
    std::set<Names> seen;
    for (const auto& s :
         workspace.selected_nights(filter, project.name, workspace.window(project, filter))) {
      if (seen.insert({s->site, s->build}).second) builds.push_back({s->group, s->site, s->build});
    }
  }
  return write_expected_builds(builds);
}

}  // namespace overrun
