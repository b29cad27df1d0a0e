#include "workspace/sample.hpp"
#include "cache/store.hpp"
#include "sample/sample_cases.hpp"

#include "base/embedded.hpp"
#include "cache/records.hpp"
#include "sample/sample_description.hpp"
#include "sample/test_xml_writer.hpp"

namespace overrun {

WorkspaceOptions load_sample(WorkspaceOptions options, const Observer& observer) {
  const auto is_free = [](const Path& path) {
    Cache cache(path);
    return load_setting(cache, "sample") ||
           (list_projects(cache).empty() && list_sources(cache).empty());
  };
  // The user's default cache is never given to the sample, even while it is empty.
  options.sample = options.sample || options.cache.empty() || !is_free(options.cache);
  Workspace workspace(options);
  const auto folder = workspace.sample_folder();
  // A sample that an earlier release loaded gains what is new, and keeps the user's edits.
  std::string version;
  for (const auto& [path, text] : embedded_files())
    version = digest(version + (path.starts_with("sample/") ? digest(text) : ""));
  if (load_setting(workspace.cache(), "sample") == version && std::filesystem::exists(folder))
    return options;

  store_setting(workspace.cache(), "sample", "loading");
  constexpr std::string_view prefix = "sample/";
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with("sample/cases/")) {
      for (const auto& submission : reconstruct_case(text, std::string(path)))
        store(workspace.cache(), submission);
    } else if (path.starts_with(prefix) &&
               !std::filesystem::exists(folder / path.substr(prefix.size()))) {
      write_file(folder / path.substr(prefix.size()), text);
    }
  }
  const auto submissions = reconstruct(embedded_files().at("sample/project.toml"));
  for (const auto& submission : submissions) {
    write_file(folder / "results" / submission.build /
                   (day_text(submission.day) + "-" + submission.site) / "Test.xml",
               write_test_xml(submission));
  }
  const auto report = import_paths(workspace.cache(), {folder / "results"},
                                   {.project = submissions.front().project}, observer);
  if (!report.failures.empty())
    throw Error("the sample could not be read: {}", report.failures.front());
  store_setting(workspace.cache(), "sample", version);
  return options;
}

std::optional<Path> default_checkout(Workspace& workspace) {
  return workspace.is_sample() ? std::optional(workspace.sample_folder() / "checkout")
                               : std::nullopt;
}

}  // namespace overrun
