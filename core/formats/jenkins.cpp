#include "formats/jenkins.hpp"

#include <algorithm>

namespace overrun::jenkins {
namespace {

void add_commits(const Json& change_set, std::vector<Commit>& commits) {
  for (const auto& item : change_set["items"].items()) {
    Commit commit{item["commitId"].text(), item["author"]["fullName"].text(),
                  one_line(item["msg"].text())};
    if (!commit.id.empty() && std::ranges::find(commits, commit) == commits.end())
      commits.push_back(std::move(commit));
  }
}

void read_action(const Json& action, Build& build) {
  build.has_report |= action["urlName"].text() == "testReport" || action["totalCount"] ||
                      action["_class"].text().ends_with("TestResultAction");
  // A pipeline loads its shared libraries first, so the last checkout is the best guess.
  if (const auto revision = action["lastBuiltRevision"]["SHA1"]) build.revision = revision.text();
  for (const auto& parameter : action["parameters"].items()) {
    build.parameters[parameter["name"].text()] = parameter["value"].text();
  }
  for (const auto& cause : action["causes"].items()) {
    if (cause["_class"].text().ends_with("$ExceededTimeout")) build.state = BuildState::job_timeout;
  }
}

}  // namespace

std::optional<Build> read_build(const Json& entry) {
  const auto number = entry["number"].integer();
  const auto started = instant_from_epoch(entry["timestamp"].number().value_or(0) / 1000);
  if (!number || !started) return std::nullopt;
  Build build{.number = *number, .started = *started};
  build.ended = *started + Seconds(entry["duration"].integer().value_or(0) / 1000);
  build.running = entry["building"].flag() || entry["inProgress"].flag();
  const auto result = entry["result"].text();
  if (result == "ABORTED" || result == "NOT_BUILT") build.state = BuildState::aborted;
  if (result == "FAILURE") build.state = BuildState::job_failed;
  build.node = entry["builtOn"].text();
  for (const auto& action : entry["actions"].items()) read_action(action, build);
  // A multibranch job names the revision of its branch, whatever else it checks out.
  for (const auto& action : entry["actions"].items()) {
    for (const auto* field : {"hash", "pullHash"}) {
      if (const auto hash = action["revision"][field]) build.revision = hash.text();
    }
  }
  add_commits(entry["changeSet"], build.commits);
  for (const auto& change_set : entry["changeSets"].items()) add_commits(change_set, build.commits);
  for (const auto& artifact : entry["artifacts"].items())
    build.artifacts.push_back(artifact["relativePath"].text());
  return build;
}

}  // namespace overrun::jenkins
