#include "workspace/workspace.hpp"

#include "cache/records.hpp"
#include "formats/bytes.hpp"
#include "formats/json.hpp"
#include "formats/policy_file.hpp"

#include <algorithm>
#include <cstdlib>

namespace overrun {
namespace {

Path user_folder(const char* variable, const char* below_home) {
  if (const char* folder = std::getenv(variable); folder != nullptr && *folder == '/')
    return Path(folder) / "overrun";
  const char* home = std::getenv("HOME");
  return Path(home != nullptr && *home != '\0' ? home : ".") / below_home / "overrun";
}

}  // namespace

Path default_cache_path() {
  return user_folder("XDG_DATA_HOME", ".local/share") / "cache.sqlite";
}
Path default_sample_path() {
  return default_cache_path().replace_filename("sample.sqlite");
}

Workspace::Workspace(const WorkspaceOptions& options)
    : cache_path_(options.sample          ? default_sample_path()
                  : options.cache.empty() ? default_cache_path()
                                          : options.cache),
      cache_(cache_path_),
      policy_path_(!options.policy.empty() ? options.policy
                   : is_sample()           ? sample_folder() / "policy.toml"
                                 : user_folder("XDG_CONFIG_HOME", ".config") / "policy.toml") {
  std::error_code absent;
  const bool has_file = !options.policy.empty() || std::filesystem::exists(policy_path_, absent);
  policy_ =
      has_file ? read_policy(read_settings_file(policy_path_), policy_path_) : default_policy();
}

bool Workspace::is_sample() {
  return load_setting(cache_, "sample").has_value();
}

void Workspace::refuse_sample() {
  if (is_sample())
    throw Error("{} holds the sample, which never mixes with other data; use another cache",
                cache_path_.string());
}

std::vector<Project> Workspace::projects(const Filter& filter) {
  auto projects = list_projects(cache_);
  if (filter.project.empty() || projects.empty()) return projects;
  const auto found = std::ranges::find(projects, filter.project, &Project::name);
  if (found != projects.end()) return {*found};
  Names names;
  for (const auto& project : projects) names.push_back(project.name);
  throw Error("the cache has no project '{}'; it has {}", filter.project, join(names, ", "));
}

DayRange Workspace::window(const Project& project, const Filter& filter) const {
  const auto last = std::min(filter.to.value_or(project.days.last), project.days.last);
  return {filter.from.value_or(DayRange::ending(last, policy_.window_days).first), last};
}

History Workspace::history(const std::string& project, DayRange days,
                           const std::optional<Names>& tests) {
  History history{project, days, list_submissions(cache_, project, days)};
  std::erase_if(history.submissions,
                [](const SubmissionPtr& submission) { return !submission->pull_request.empty(); });
  history.tests = load_tests(cache_, history.submissions, tests);
  return history;
}

void Workspace::load_details(TestHistory& test) {
  for (auto& series : test.series) {
    for (auto& sample : series.samples)
      sample.details = std::make_shared<RunDetails>(
          overrun::load_details(cache_, *sample.submission, sample.key));
  }
}

ImportReport Workspace::import(const std::vector<Path>& paths, const ImportOptions& options,
                               const Observer& observer) {
  refuse_sample();
  return import_paths(cache_, paths, options, observer);
}

void Workspace::set_case_rule(const std::string& build, const std::string& test,
                              const std::string& name, CaseRule rule) {
  const auto block = [&](std::string_view key) {
    const auto exactly = [](const std::string& text) {
      return json_string(replace_all(text, "*", "?"));
    };
    return fmt::format("\n[[test]]\nmatch = {}\nbuild = {}\n{} = [{}]\n", exactly(test),
                       exactly(build), key, exactly(name));
  };
  std::error_code absent;
  auto text = std::filesystem::exists(policy_path_, absent)
                  ? decode_file(read_settings_file(policy_path_))
                  : "";
  text = replace_all(replace_all(text, block("protect"), ""), block("force"), "");
  if (rule != CaseRule::none) text += block(rule == CaseRule::protect ? "protect" : "force");
  policy_ = read_policy(text, policy_path_);
  write_file(policy_path_, text);
}

}  // namespace overrun
