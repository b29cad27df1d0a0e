#include "workspace/workspace.hpp"

#include "cache/known_names.hpp"
#include "cache/records.hpp"
#include "formats/policy_file.hpp"
#include "model/configuration.hpp"
#include "timing/reconcile_logs.hpp"

#include <algorithm>
#include <cstdlib>
#include <future>

namespace overrun {
namespace {

Path user_folder(const char* variable, const char* below_home) {
  if (const char* folder = std::getenv(variable); folder != nullptr && *folder == '/')
    return Path(folder) / "overrun";
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home == '\0') home = ".";
  return Path(home) / below_home / "overrun";
}

Path cache_path_for(const WorkspaceOptions& options) {
  if (options.sample) return default_cache_path().replace_filename("sample.sqlite");
  if (options.cache.empty()) return default_cache_path();
  return options.cache;
}

Path sample_folder_of(const Path& cache) {
  return cache.string() + ".files";
}

Path policy_path_with(const WorkspaceOptions& options, Cache& cache) {
  if (!options.policy.empty()) return options.policy;
  if (load_setting(cache, "sample"))
    return sample_folder_of(cache_path_for(options)) / "policy.toml";
  return user_folder("XDG_CONFIG_HOME", ".config") / "policy.toml";
}

}  // namespace

Path default_cache_path() {
  return user_folder("XDG_DATA_HOME", ".local/share") / "cache.sqlite";
}
Path policy_path_for(const WorkspaceOptions& options) {
  Cache cache(cache_path_for(options));
  return policy_path_with(options, cache);
}

Workspace::Workspace(const WorkspaceOptions& options)
    : cache_path_(cache_path_for(options)),
      cache_(cache_path_),
      policy_path_(policy_path_with(options, cache_)) {
  std::error_code absent;
  const bool has_file = !options.policy.empty() || std::filesystem::exists(policy_path_, absent);
  if (has_file) {
    policy_ = read_policy(read_settings_file(policy_path_), policy_path_);
  } else {
    policy_ = default_policy();
  }
}

Path Workspace::sample_folder() const {
  return sample_folder_of(cache_path_);
}

bool Workspace::is_sample() {
  return load_setting(cache_, "sample").has_value();
}

void Workspace::refuse_sample() {
  if (is_sample())
    throw Error("{} holds the sample, which never mixes with other data; use another cache",
                cache_path_.string());
}

void Workspace::learn_builds() {
  policy_.known_builds = load_known_builds(cache_);
}

std::vector<Project> Workspace::projects(const Filter& filter) {
  learn_builds();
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

bool Workspace::selects(const Filter& filter, const std::string& build, const std::string& site) {
  if (!filter.build.empty() && !policy_.names_build(filter.build, build)) return false;
  if (!filter.has_site(site)) return false;
  if (filter.facets.facets().empty()) return filter.facets.has(build, site, {});
  const auto [entry, is_new] = facets_.try_emplace({build, site});
  if (is_new) entry->second = policy_.facets_of(build, site);
  return filter.facets.has(build, site, entry->second);
}

std::vector<SubmissionPtr> Workspace::selected_nights(const Filter& filter,
                                                      const std::string& project, DayRange days) {
  auto submissions = list_submissions(cache_, project, days);
  std::erase_if(submissions, [&](const SubmissionPtr& submission) {
    return !submission->pull_request.empty() ||
           !selects(filter, submission->build, submission->site);
  });
  return submissions;
}

std::vector<SubmissionPtr> Workspace::timed_submissions(const Filter& filter,
                                                        const std::string& project, DayRange days) {
  auto submissions = with_pull_requests_pooled(list_submissions(cache_, project, days));
  std::erase_if(submissions, [&](const SubmissionPtr& submission) {
    return !selects(filter, submission->build, submission->site);
  });
  return submissions;
}

History Workspace::history(const std::string& project, DayRange days,
                           const std::optional<Names>& tests) {
  History history{project, days, selected_nights({}, project, days)};
  history.tests = load_tests(history.submissions, tests);
  return history;
}

std::vector<TestHistory> Workspace::load_tests(const std::vector<SubmissionPtr>& submissions,
                                               const std::optional<Names>& tests) {
  constexpr std::size_t runs_worth_a_thread = 5000;
  std::size_t runs = 0;
  for (const auto& submission : submissions) runs += tests ? tests->size() : submission->run_count;
  if (runs < runs_worth_a_thread || cache_.is_copy())
    return overrun::load_tests(cache_, submissions, tests);
  // Split by build, so that each series is read whole by one thread.
  std::set<std::string_view> builds;
  for (const auto& submission : submissions) builds.insert(submission->build);
  const auto middle = *std::next(builds.begin(), std::ssize(builds) / 2);
  std::vector<SubmissionPtr> first_half;
  std::vector<SubmissionPtr> second_half;
  std::ranges::partition_copy(
      submissions, std::back_inserter(first_half), std::back_inserter(second_half),
      [&](const SubmissionPtr& submission) { return submission->build < middle; });
  auto later = std::async(std::launch::async, [&] {
    Cache cache(cache_path_);
    return overrun::load_tests(cache, second_half, tests);
  });
  auto all = overrun::load_tests(cache_, first_half, tests);
  const auto first_count = std::ssize(all);
  for (auto& test : later.get()) {
    const auto end = all.begin() + first_count;
    const auto known =
        std::ranges::lower_bound(all.begin(), end, test.test, {}, &TestHistory::test);
    if (known != end && known->test == test.test) {
      std::ranges::move(test.series, std::back_inserter(known->series));
    } else {
      all.push_back(std::move(test));
    }
  }
  std::ranges::inplace_merge(all, all.begin() + first_count, {}, &TestHistory::test);
  return all;
}

void Workspace::load_details(TestHistory& test) {
  load_all_details(cache_, test);
  reconcile_logs(test);
}

ImportReport Workspace::import(const std::vector<Path>& paths, const ImportOptions& options,
                               const Observer& observer) {
  refuse_sample();
  return import_paths(cache_, paths, options, observer);
}

}  // namespace overrun
