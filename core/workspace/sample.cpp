#include "workspace/sample.hpp"

#include "cache/records.hpp"
#include "cache/store.hpp"
#include "sample/sample_files.hpp"

namespace overrun {
namespace {

bool holds_users_data(const Path& path) {
  Cache cache(path);
  if (load_setting(cache, "sample")) return false;
  return !list_projects(cache).empty() || !list_sources(cache).empty();
}

}  // namespace

WorkspaceOptions load_sample(WorkspaceOptions options, const Observer& observer) {
  // The user's default cache is never given to the sample, even while it is empty.
  options.sample = options.sample || options.cache.empty() || holds_users_data(options.cache);
  Workspace workspace(options);
  const auto folder = workspace.sample_folder();
  // A sample that an earlier release loaded gains what is new, and keeps the user's edits.
  const auto version = sample_version();
  if (load_setting(workspace.cache(), "sample") == version && std::filesystem::exists(folder))
    return options;

  store_setting(workspace.cache(), "sample", "loading");
  for (const auto& submission : sample_case_submissions()) store(workspace.cache(), submission);
  write_sample_files(folder);
  const auto project = write_sample_results(folder / "results");
  const auto report =
      import_paths(workspace.cache(), {folder / "results"}, {.project = project}, observer);
  if (!report.failures.empty())
    throw Error("the sample could not be read: {}", report.failures.front());
  store_setting(workspace.cache(), "sample", version);
  return options;
}

std::optional<Path> default_checkout(Workspace& workspace) {
  if (!workspace.is_sample()) return std::nullopt;
  return workspace.sample_folder() / "checkout";
}

}  // namespace overrun
