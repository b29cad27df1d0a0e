#include "shell/session.hpp"

#include "patch/repository.hpp"
#include "shell/job.hpp"
#include "widgets/names.hpp"
#include "widgets/words.hpp"
#include "workspace/hindsight.hpp"
#include "workspace/sample.hpp"
#include "workspace/sync.hpp"

namespace overrun::ui {

Session::Session(WorkspaceOptions from, View selected, const Observer& observer)
    : options(std::move(from)), view(std::move(selected)) {
  Workspace workspace(options);
  cache = workspace.cache_path();
  const auto all = workspace.projects({});
  for (const auto& project : all) projects.push_back(project.name);
  synced = last_sync(workspace);
  has_sources = !saved_sources(workspace).empty();
  if (projects.empty()) return;
  if (!has(projects, view.project))
    view.project =
        workspace.is_sample() ? sample_cases.front().project : project_of_newest_results(workspace);
  if (!has(projects, view.project)) view.project = projects.front();

  filter = view.filter(std::ranges::find(all, view.project, &Project::name)->days.last);
  scope = ProjectSettings::scope_of(cache, view.project);
  settings = ProjectSettings::load(scope, workspace.is_sample());
  findings =
      assess_timeouts(workspace, filter, settings.limit, observer, Tests::at_risk, settings.target);
  follow_ups = overrun::follow_ups(workspace, filter);
  policy = workspace.policy();
  repository_ = settings.repository;
  if (repository_.empty() && settings.target.source)
    repository_ = repository_address(*settings.target.source);

  std::set<std::string> builds;
  for (const auto& submission : history().submissions) {
    builds.insert(submission->build);
    selects_results |= workspace.selects(filter, submission->build, submission->site);
  }
  if (!builds.empty())
    build_prefix_ = builds.begin()->substr(0, shared_prefix({builds.begin(), builds.end()}));
}

std::shared_ptr<const Failures> Session::failures(const Observer& observer) const {
  const std::scoped_lock lock(failures_mutex_);
  if (!failures_) {
    Workspace workspace(options);
    failures_ = released_later(
        std::make_shared<const Failures>(find_failures(workspace, filter, observer)));
  }
  return failures_;
}

std::shared_ptr<const HeatMap> Session::heat_map(const Observer& observer) const {
  const std::scoped_lock lock(map_mutex_);
  if (!map_) {
    Workspace workspace(options);
    map_ = released_later(
        std::make_shared<const HeatMap>(overrun::heat_map(workspace, filter, observer)));
  }
  return map_;
}

const TestHistory* Session::test_named(const std::string& test) const {
  const auto found = std::ranges::lower_bound(history().tests, test, {}, &TestHistory::test);
  return found != history().tests.end() && found->test == test ? &*found : nullptr;
}

std::optional<double> Session::near_seconds(const Risk& risk) const {
  if (!risk.limit.seconds) return std::nullopt;
  return policy.act_share * *risk.limit.seconds;
}

QString Session::short_build(const std::string& build) const {
  const bool is_longer = build.starts_with(build_prefix_) && build.size() > build_prefix_.size();
  return qt(is_longer ? build.substr(build_prefix_.size()) : build);
}

QString Session::with_short_builds(const std::string& sentence) const {
  // In the notes, a list of builds follows a colon.
  return qt(sentence)
      .replace(qt(": " + build_prefix_), ": ")
      .replace(qt("), " + build_prefix_), "), ");
}

std::string Session::commit_address(const std::string& id) const {
  if (repository_.empty() || !std::ranges::all_of(id, is_word_char)) return "";
  return repository_ + (repository_.ends_with('/') ? "commit/" : "/commit/") + id;
}

}  // namespace overrun::ui
