#include "sources/files/candidates.hpp"
#include <fmt/core.h>
#include <algorithm>

namespace overrun {

namespace {

namespace fs = std::filesystem;

/// Skips sources, objects and programs without opening them: a build folder has thousands.
bool may_hold_results(const Path& path, bool in_build_folder) {
  if (bare_name(path).starts_with("LastTestsFailed") ||
      bare_name(path).starts_with("cmake_test_discovery"))
    return false;
  if (has_extension(path, {".xml", ".json", ".log", ".txt", ".out", ".tmp"}))
    return bare_name(path) != "compile_commands.json";
  static const Names never = split(
      ".md .tsv .csv .html .png .jpg .pdf .jar .whl .o .a .so .c .h .cc .cpp .hpp .cu .py .sh "
      ".cmake .toml .db .sqlite",
      " ");
  return !in_build_folder && !has_extension(path, never) && !bare_name(path).starts_with('.');
}

bool is_folder_without_results(const std::string& name) {
  return name.starts_with('.') || has({"CMakeFiles", "_deps", "__MACOSX"}, name);
}

void add_folder(const Path& folder, bool in_build_folder, std::vector<Candidate>& candidates,
                Names& failures) {
  std::error_code error;
  in_build_folder |= fs::exists(folder / "CMakeCache.txt", error);
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
  if (error)
    failures.push_back(fmt::format("{} cannot be read: {}", folder.string(), error.message()));
  std::sort(entries.begin(), entries.end());
  for (const auto& entry : entries) {
    const auto name = entry.path().filename().string();
    if (entry.is_directory(error)) {
      if (!entry.is_symlink(error) && !is_folder_without_results(name))
        add_folder(entry, in_build_folder, candidates, failures);
    } else if (entry.is_regular_file(error) && may_hold_results(entry, in_build_folder)) {
      candidates.push_back({entry});
    }
  }
}

}  // namespace

std::string bare_name(const Path& path) {
  if (has({".gz", ".bz2", ".xz", ".zst"}, path.extension().string())) return path.stem();
  return path.filename();
}

bool has_extension(const Path& path, const Names& extensions) {
  return has(extensions, lower(Path(bare_name(path)).extension().string()));
}

bool member_may_hold_results(const Path& path) {
  for (const auto& folder : path.parent_path()) {
    if (folder != "." && folder != ".." && is_folder_without_results(folder)) return false;
  }
  // An archive of a build folder has programs without an extension.
  const bool may_be_a_log =
      contains(lower(bare_name(path)), "log") || contains(lower(bare_name(path)), "console");
  return !bare_name(path).starts_with('.') &&
         (may_hold_results(path, !may_be_a_log) || has_extension(path, {".zip", ".tar", ".tgz"}));
}

std::vector<Candidate> find_candidates(const std::vector<Path>& paths, Names& failures) {
  std::vector<Candidate> candidates;
  for (const auto& path : paths) {
    std::error_code absent;
    if (fs::is_directory(path, absent)) {
      add_folder(path, false, candidates, failures);
    } else {
      candidates.push_back({.path = path, .named = true});
    }
  }
  return candidates;
}

}  // namespace overrun
