#include "sources/files/local_files.hpp"

#include "base/archive.hpp"
#include "base/input_limits.hpp"
#include "cache/store.hpp"
#include "formats/cdash_rows.hpp"
#include "formats/result_file.hpp"
#include "sources/files/candidates.hpp"
#include "sources/files/submission_completer.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <future>
#include <utility>

namespace overrun {
namespace {

Instant modified_at(const Path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return now();
  return instant_from_epoch(static_cast<double>(status.st_mtime)).value_or(now());
}

bool is_test_xml(const Path& file) {
  return bare_name(file).ends_with("Test.xml");
}

/// Logs borrow the name and date of the Test.xml of the same execution, so those are read first;
/// then JUnit files, which may have a name and date too.
int reading_rank(const Path& file) {
  if (is_test_xml(file)) return 0;
  if (has_extension(file, {".xml"})) return 1;
  return 2;
}

class Importer {
 public:
  Importer(Cache& cache, const ImportOptions& options, const Observer& observer)
      : cache_(cache),
        options_(options),
        observer_(observer),
        completer_(cache, options, report_) {}

  ImportReport import(const std::vector<Path>& paths) {
    auto candidates = find_candidates(paths, report_.failures);
    std::erase_if(candidates, [&](const Candidate& file) {
      const bool is_cache = cache_.consists_of(file.path);
      if (is_cache && file.named)
        report_.failures.push_back(file.path.string() + " is the cache itself");
      return is_cache;
    });
    std::ranges::stable_sort(candidates, {},
                             [](const Candidate& file) { return reading_rank(file.path); });
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      observer_.throw_if_cancelled();
      observer_.progress({"Importing files", i, candidates.size()});
      import_file(candidates[i]);
    }
    finish_storing();
    if (passed_over_ > 0)
      report_.notes.push_back(
          fmt::format("Passed over {} without test results.", counted(passed_over_, "file")));
    if (report_.files == 0 && report_.failures.empty()) {
      std::string place = "each folder";
      if (paths.size() == 1) place = paths.front();
      report_.failures.push_back(place + " holds no test results");
    }
    return std::move(report_);
  }

 private:
  /// Stores on a second thread, one submission behind. False if the file is not of this kind.
  bool import_large_query(const Path& path) {
    constexpr std::size_t large = 512 << 10;
    std::error_code not_regular;
    const auto size = std::filesystem::file_size(path, not_regular);
    if (not_regular || size < large) return false;
    const RandomAccessFile file(path);
    return cdash::stream_test_rows(
        [&](std::size_t offset, std::size_t count) { return file.read(offset, count); }, size,
        [&](Submission submission) {
          observer_.throw_if_cancelled();
          completer_.complete(submission, {path, modified_at(path)});
          report_.runs += submission.runs.size();
          finish_storing();
          storing_ = std::async(std::launch::async, [this, whole = std::move(submission)] {
            return store(cache_, whole).new_runs;
          });
        });
  }

  void finish_storing() {
    try {
      if (storing_.valid()) report_.new_runs += storing_.get();
    } catch (const Error& error) {
      throw std::runtime_error(error.what());  // no fault of the file, so it ends the import
    }
  }

  void import_file(const Candidate& file) {
    std::string bytes;
    std::optional<std::vector<ArchiveMember>> members;
    try {
      if (import_large_query(file.path)) {
        ++report_.files;
        observer_.stored();
        return;
      }
      finish_storing();
      bytes = read_bytes(file.path, input_limits::file_bytes);
      if (is_archive(bytes)) members = unpack(std::exchange(bytes, {}), member_may_hold_results);
    } catch (const Error& error) {
      return report_failure(file, error);
    }
    if (members) return import_members(file, std::move(*members));
    import_bytes(file, modified_at(file.path), std::move(bytes));
  }

  /// An archive is read as the folder that it would unpack to.
  void import_members(const Candidate& archive, std::vector<ArchiveMember> members) {
    std::ranges::stable_sort(members, {}, [](const ArchiveMember& member) {
      return std::pair(reading_rank(member.path), member.path);
    });
    const auto files_and_failures = [&] { return report_.files + report_.failures.size(); };
    const auto before = files_and_failures();
    for (auto& member : members) {
      observer_.throw_if_cancelled();
      auto file = archive;
      if (!member.path.empty()) file = {archive.path / member.path};
      import_bytes(file, member.modified.value_or(modified_at(archive.path)),
                   std::move(member.bytes));
    }
    if (archive.named && files_and_failures() == before)
      report_.failures.push_back(archive.path.string() + " holds no test results");
  }

  /// A folder holds many other files, but one that the user names or a Test.xml must be readable.
  void report_failure(const Candidate& file, const Error& error) {
    const bool is_other_file = dynamic_cast<const NotResults*>(&error) != nullptr;
    if (is_other_file && !file.named && !is_test_xml(file.path)) {
      ++passed_over_;
    } else {
      report_.failures.push_back(fmt::format("{} {}", file.path.string(), error.what()));
    }
  }

  void import_bytes(const Candidate& file, Instant modified, std::string bytes) {
    ParsedResults results;
    try {
      results = read_results(std::move(bytes));
    } catch (const Error& error) {
      return report_failure(file, error);
    }
    ++report_.files;
    for (const auto& warning : results.warnings)
      report_.note(fmt::format("Warning: {} {}.", file.path.string(), warning));
    PlaceInFile place{.file = file.path,
                      .modified = modified,
                      .one_of_several = results.submissions.size() > 1,
                      .has_several_stages = results.has_several_stages()};
    for (auto& submission : results.submissions) {
      completer_.complete(submission, place);
      ++place.index;
      report_.runs += submission.runs.size();
      report_.new_runs += store(cache_, submission).new_runs;
      completer_.remember(std::move(submission), file.path);
    }
    if (!options_.project.empty()) {
      for (auto& missing : results.missing) missing.project = options_.project;
    }
    store_missing(cache_, results.missing);
    store_statements(cache_, results.statements);
    observer_.stored();
  }

  Cache& cache_;
  const ImportOptions& options_;
  const Observer& observer_;
  ImportReport report_;
  SubmissionCompleter completer_;
  std::size_t passed_over_ = 0;
  std::future<std::size_t> storing_;
};

}  // namespace

ImportReport import_paths(Cache& cache, const std::vector<Path>& paths,
                          const ImportOptions& options, const Observer& observer) {
  return Importer(cache, options, observer).import(paths);
}

}  // namespace overrun
