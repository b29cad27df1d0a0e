#include "shell/session.hpp"
#include "pages/risks/patch_settings.hpp"
#include "widgets/look.hpp"
#include "widgets/names.hpp"
#include "workspace/hindsight.hpp"
#include "workspace/sample.hpp"

namespace overrun::ui {

Session::Session(WorkspaceOptions from, Filter selected, std::string selected_text, Tests tests,
                 const Observer& observer)
    : options(std::move(from)), filter(std::move(selected)), filter_text(std::move(selected_text)) {
  Workspace workspace(options);
  cache = workspace.cache_path();
  for (const auto& project : workspace.projects({})) projects.push_back(project.name);
  if (!has(projects, filter.project)) filter.project.clear();  // it belongs to the other cache
  is_sample = workspace.is_sample();
  findings =
      assess_timeouts(workspace, filter, std::nullopt, observer, tests, chosen_target(is_sample));
  for (const auto& survey : findings.surveys) {
    std::set<std::string> builds;
    for (const auto& submission : survey.history.submissions) builds.insert(submission->build);
    if (!builds.empty())
      build_prefixes_[survey.history.project] =
          builds.begin()->substr(0, shared_prefix({builds.begin(), builds.end()}));
  }

  if (is_sample) notes.emplace_back(sample_notice);
  std::ranges::move(follow_up_news(workspace), std::back_inserter(notes));
  notes.insert(notes.end(), findings.notes.begin(), findings.notes.end());
  for (const auto& survey : findings.surveys) {
    for (const auto& submission : survey.history.submissions)
      selects_results |= workspace.selects(filter, submission->build, submission->site);
  }
}

std::shared_ptr<const Failures> Session::failures(const Observer& observer) const {
  const std::scoped_lock lock(mutex_);
  if (!failures_) {
    Workspace workspace(options);
    failures_ = std::make_shared<const Failures>(find_failures(workspace, filter, observer));
  }
  return failures_;
}

std::string Session::main_project() const {
  const auto busiest = std::ranges::max_element(
      findings.surveys, {}, [](const Survey& survey) { return survey.history.submissions.size(); });
  return busiest == findings.surveys.end() ? "" : busiest->history.project;
}

std::string Session::short_build(const std::string& project, const std::string& build) const {
  const auto prefix = build_prefixes_.find(project);
  return prefix != build_prefixes_.end() && build.starts_with(prefix->second)
             ? build.substr(prefix->second.size())
             : build;
}

}  // namespace overrun::ui
