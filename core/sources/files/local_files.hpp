#pragma once

#include "base/progress.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "cache/cache.hpp"

namespace overrun {

/// For what the files do not say. Only the project overrides a file's own word.
struct ImportOptions {
  std::string project;
  std::string build;
  std::string site;
  std::optional<Day> day;
};

struct ImportReport {
  std::size_t files = 0;
  std::size_t runs = 0;
  std::size_t new_runs = 0;
  Names notes;
  Names failures;  // a line for each bad file

  void note(const std::string& text) {
    if (!has(notes, text)) notes.push_back(text);
  }
  std::string summary() const {
    return fmt::format("Read {} from {}; {} new.", counted(runs, "run"), counted(files, "file"),
                       new_runs);
  }
};

/// Reads files, and folders at any depth. A bad file is reported and the rest are kept.
ImportReport import_paths(Cache& cache, const std::vector<Path>& paths,
                          const ImportOptions& options, const Observer& observer);

}  // namespace overrun
