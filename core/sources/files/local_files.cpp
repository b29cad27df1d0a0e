#include "sources/files/local_files.hpp"
#include "formats/cdash_rows.hpp"
#include "sources/files/candidates.hpp"

#include "base/input_limits.hpp"
#include "cache/query.hpp"
#include "cache/store.hpp"
#include "formats/result_file.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <future>
#include <numeric>

namespace overrun {
namespace {

namespace fs = std::filesystem;

/// The same for a file however it was saved, and whatever it is called.
std::string digest_of(const Submission& submission) {
  std::string text = instant_text(submission.started);
  for (const auto& run : submission.runs)
    text += fmt::format("{}\n{} {}\n", run.test, name_of(run.status), run.seconds.value_or(-1));
  return digest(text);
}

Instant modified_at(const Path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0
             ? instant_from_epoch(static_cast<double>(status.st_mtime)).value_or(now())
             : now();
}

class Importer {
 public:
  Importer(Cache& cache, const ImportOptions& options, const Observer& observer)
      : cache_(cache), options_(options), observer_(observer) {}

  ImportReport import(const std::vector<Path>& paths) {
    auto candidates = find_candidates(paths, report_.failures);
    std::erase_if(candidates, [&](const Candidate& file) {
      const bool is_cache = cache_.consists_of(file.path);
      if (is_cache && file.named)
        report_.failures.push_back(file.path.string() + " is the cache itself");
      return is_cache;
    });
    // Logs borrow the name and date of the Test.xml of the same execution, so those are read first;
    // then JUnit files, which may have a name and date too.
    std::ranges::stable_sort(candidates, {}, [](const Candidate& c) {
      return bare_name(c.path).ends_with("Test.xml") ? 0 : has_extension(c.path, {".xml"}) ? 1 : 2;
    });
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
      report_.failures.push_back(fmt::format(
          "{} holds no test results", paths.size() == 1 ? paths.front().string() : "each folder"));
    }
    return std::move(report_);
  }

 private:
  /// Stores on a second thread, one submission behind. False if the file is not of this kind.
  bool import_large_query(const Path& path) {
    constexpr std::size_t large = 512 << 10;
    std::error_code not_regular;
    const auto size = fs::file_size(path, not_regular);
    if (not_regular || size < large) return false;
    const RandomAccessFile file(path);
    return cdash::stream_test_rows(
        [&](std::size_t offset, std::size_t count) { return file.read(offset, count); }, size,
        [&](Submission submission) {
          observer_.throw_if_cancelled();
          complete(submission, path, 0, false);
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
    ParsedResults reading;
    try {
      if (import_large_query(file.path)) {
        ++report_.files;
        return observer_.stored();
      }
      finish_storing();
      reading = read_results(read_bytes(file.path, input_limits::file_bytes));
    } catch (const Error& error) {
      const bool is_bystander = !file.named && dynamic_cast<const NotResults*>(&error) != nullptr &&
                                !bare_name(file.path).ends_with("Test.xml");
      is_bystander
          ? void(++passed_over_)
          : report_.failures.push_back(fmt::format("{} {}", file.path.string(), error.what()));
      return;
    }
    ++report_.files;
    for (std::size_t i = 0; i < reading.submissions.size(); ++i) {
      auto& submission = reading.submissions[i];
      complete(submission, file.path, i, reading.submissions.size() > 1);
      report_.runs += submission.runs.size();
      report_.new_runs += store(cache_, submission).new_runs;
      remember(std::move(submission), file.path);
    }
    for (auto& missing : reading.missing)
      missing.project = options_.project.empty() ? missing.project : options_.project;
    store_missing(cache_, reading.missing);
    observer_.stored();
  }

  /// Fills in what the file does not say.
  void complete(Submission& submission, const Path& path, std::size_t index, bool one_of_several) {
    if (!options_.project.empty()) submission.project = options_.project;
    if (submission.cases) submission.cases->executable = Path(bare_name(path)).stem();
    const bool dated = submission.origin != Origin::undated_file;
    const auto name = [&](std::string& own, const std::string& given, std::string_view flag) {
      if (!given.empty() && !own.empty() && own != given && dated)
        note(fmt::format("{} was not used for files that say it themselves.", flag));
      if (!given.empty() && (own.empty() || !dated)) own = given;
    };
    // The configurations of a matrix report stay apart under any name.
    if (one_of_several && !dated && !options_.build.empty() && !submission.build.empty()) {
      submission.build = options_.build + submission.build.substr(std::min(
                                              submission.build.find('/'), submission.build.size()));
    } else {
      name(submission.build, options_.build, "--build");
    }
    name(submission.site, options_.site, "--site");
    if (dated && options_.day && *options_.day != submission.day)
      note("--date was not used for files that say it themselves.");
    if (!dated) {
      recall_stored_siblings(submission.started != Instant{}
                                 ? day_of(submission.started)
                                 : options_.day.value_or(day_of(modified_at(path))));
      submission.aliases = {fmt::format("file:{}#{} {} {} {}", digest_of(submission), index,
                                        submission.build, submission.site,
                                        options_.day ? day_text(*options_.day) : "")};
      date(submission, path);
    }
    for (auto* text : {&submission.build, &submission.site}) {
      if (text->empty()) *text = local_project;
    }
  }

  /// Makes siblings of the Test.xml files that earlier imports stored for about that day.
  void recall_stored_siblings(Day day) {
    if (!recalled_.insert(day).second) return;
    for (const auto& project : list_projects(cache_)) {
      if (!options_.project.empty() && project.name != options_.project) continue;
      for (const auto& stored :
           list_submissions(cache_, project.name, {options_.day ? day : day - Days(1), day})) {
        if (stored->origin != Origin::ctest_file) continue;
        Submission sibling;
        static_cast<SubmissionHeader&>(sibling) = static_cast<const SubmissionHeader&>(*stored);
        for (auto& listed : list_runs(cache_, *stored))
          sibling.runs.push_back(std::move(listed.run));
        siblings_.emplace_back(std::move(sibling), Path());
      }
    }
  }

  void date(Submission& submission, const Path& path) {
    const bool stated = submission.started != Instant{};
    for (const auto& [sibling, folder] : siblings_) {
      const auto seconds = [](double sum, const Run& run) { return sum + run.seconds.value_or(0); };
      // Tests that take no time agree by chance, unless the files lie side by side.
      const bool telling =
          std::accumulate(submission.runs.begin(), submission.runs.end(), 0.0, seconds) > 1 ||
          folder == testing_folder(path);
      const auto verdicts = [](const Submission& s) {
        return std::ranges::count(s.runs, false, &Run::retried);
      };
      // Flags name only what no file of this import does.
      const bool earlier_import = folder.empty();
      const bool named_otherwise = !submission.build.empty() &&
                                   (options_.build.empty() || earlier_import) &&
                                   submission.build != sibling.build;
      // A time without a zone can be some hours off that of a Test.xml, but not off another such.
      const Seconds leeway =
          sibling.origin == Origin::ctest_file ? std::chrono::hours(14) : std::chrono::hours(1);
      const bool dated_otherwise =
          stated && std::chrono::abs(submission.started - sibling.started) > leeway;
      if (!telling || named_otherwise || dated_otherwise ||
          verdicts(sibling) != verdicts(submission) ||
          !same_execution(sibling.runs, submission.runs))
        continue;
      std::tie(submission.project, submission.site, submission.build, submission.started,
               submission.day) =
          std::tie(sibling.project, sibling.site, sibling.build, sibling.started, sibling.day);
      return;
    }
    if (!stated) submission.started = options_.day ? *options_.day : modified_at(path);
    if (!stated && !options_.day)
      note("Files without a date were dated by when they were last changed; --date sets the day.");
    if (options_.day)
      submission.started = *options_.day + (submission.started - day_of(submission.started));
    submission.day = day_of(submission.started);
  }

  /// CTest writes Testing/<tag>/Test.xml and Testing/Temporary/LastTest.log.
  static Path testing_folder(const Path& file) {
    const auto above = file.parent_path().parent_path();
    return above.filename() == "Testing" ? above : file;
  }

  void remember(Submission submission, const Path& path) {
    constexpr std::size_t most_runs = 200'000;
    remembered_runs_ += submission.runs.size();
    if (submission.origin > Origin::ctest_file || submission.cases ||
        !has_extension(path, {".xml"}) || remembered_runs_ > most_runs)
      return;
    for (auto& run : submission.runs)
      run = {.test = std::move(run.test),
             .status = run.status,
             .seconds = run.seconds,
             .retried = run.retried};
    siblings_.emplace_back(std::move(submission), testing_folder(path));
  }

  void note(const std::string& text) {
    if (!has(report_.notes, text)) report_.notes.push_back(text);
  }

  Cache& cache_;
  const ImportOptions& options_;
  const Observer& observer_;
  ImportReport report_;
  std::size_t passed_over_ = 0;
  std::vector<std::pair<Submission, Path>> siblings_;
  std::size_t remembered_runs_ = 0;
  std::set<Day> recalled_;
  std::future<std::size_t> storing_;
};

}  // namespace

ImportReport import_paths(Cache& cache, const std::vector<Path>& paths,
                          const ImportOptions& options, const Observer& observer) {
  return Importer(cache, options, observer).import(paths);
}

}  // namespace overrun
