#include "sources/files/submission_completer.hpp"

#include "cache/query.hpp"
#include "sources/files/candidates.hpp"

#include <algorithm>

namespace overrun {
namespace {

/// The same for a file however it was saved, and whatever it is called.
std::string digest_of(const Submission& submission) {
  std::string text = instant_text(submission.started);
  for (const auto& run : submission.runs)
    text += fmt::format("{}\n{} {}\n", run.test, name_of(run.status), run.seconds.value_or(-1));
  return digest(text);
}

/// CTest writes Testing/<tag>/Test.xml and Testing/Temporary/LastTest.log.
Path testing_folder(const Path& file) {
  auto above = file.parent_path().parent_path();
  if (above.filename() == "Testing") return above;
  return file;
}

bool has_start(const Submission& submission) {
  return submission.started != Instant{};
}

/// A time without a zone can be some hours off that of a Test.xml, but not off another such.
Seconds leeway_around(const Submission& known) {
  constexpr std::chrono::hours furthest_zone{14};
  constexpr std::chrono::hours clock_leeway{1};
  return known.origin == Origin::ctest_file ? furthest_zone : clock_leeway;
}

}  // namespace

void SubmissionCompleter::complete(Submission& submission, const PlaceInFile& place) {
  if (submission.cases) submission.cases->executable = Path(bare_name(place.file)).stem();
  apply_names(submission, place);
  if (submission.origin == Origin::undated_file) {
    std::string given_day;
    if (options_.day) given_day = day_text(*options_.day);
    submission.aliases = {fmt::format("file:{}#{} {} {} {}", digest_of(submission), place.index,
                                      submission.build, submission.site, given_day)};
    date(submission, place);
  } else if (options_.day && *options_.day != submission.day) {
    report_.note("--date was not used for files that say it themselves.");
  }
  if (submission.build.empty()) submission.build = local_project;
  if (submission.site.empty()) submission.site = local_project;
}

void SubmissionCompleter::remember(Submission submission, const Path& file) {
  constexpr std::size_t most_runs = 200'000;
  remembered_runs_ += submission.runs.size();
  if (submission.origin > Origin::ctest_file || submission.cases ||
      !has_extension(file, {".xml"}) || remembered_runs_ > most_runs)
    return;
  // Outputs are large, and are not needed to recognise the execution.
  for (auto& run : submission.runs) {
    run = {.test = std::move(run.test),
           .status = run.status,
           .seconds = run.seconds,
           .retried = run.retried};
  }
  known_.push_back({std::move(submission), testing_folder(file)});
}

void SubmissionCompleter::apply_names(Submission& submission, const PlaceInFile& place) {
  if (!options_.project.empty()) submission.project = options_.project;
  const bool file_wins = submission.origin != Origin::undated_file;
  auto& build = submission.build;
  if (place.has_several_stages && !submission.stage.empty()) {
    if (build.empty()) build = submission.stage;
    if (!options_.build.empty()) build = options_.build + "/" + submission.stage;
  } else if (place.one_of_several && !file_wins && !options_.build.empty() && !build.empty()) {
    // The configurations of a matrix report stay apart under any name.
    build.replace(0, build.find('/'), options_.build);
  } else {
    apply_name(build, options_.build, "--build", file_wins);
  }
  apply_name(submission.site, options_.site, "--site", file_wins);
}

void SubmissionCompleter::apply_name(std::string& name, const std::string& given,
                                     std::string_view flag, bool file_wins) {
  if (given.empty()) return;
  if (name.empty() || !file_wins) name = given;
  if (name != given)
    report_.note(fmt::format("{} was not used for files that say it themselves.", flag));
}

/// Adds the files with names that earlier imports stored for about that day.
void SubmissionCompleter::recall_stored_executions(Day day) {
  if (!recalled_days_.insert(day).second) return;
  DayRange days{day, day};
  if (!options_.day) days.first -= Days(1);  // a night's log may end on the next day
  for (const auto& project : list_projects(cache_)) {
    if (!options_.project.empty() && project.name != options_.project) continue;
    for (const auto& stored : list_submissions(cache_, project.name, days)) {
      const bool is_named_file = stored->origin == Origin::undated_file &&
                                 stored->build != local_project && options_.build.empty();
      if (stored->origin != Origin::ctest_file && !is_named_file) continue;
      Submission submission;
      static_cast<SubmissionHeader&>(submission) = static_cast<const SubmissionHeader&>(*stored);
      for (auto& listed : list_runs(cache_, *stored))
        submission.runs.push_back(std::move(listed.run));
      known_.push_back({std::move(submission), Path()});
    }
  }
}

/// Those in which the slowest of its known tests took as long.
std::set<std::size_t> SubmissionCompleter::likely_executions(const Submission& submission) {
  for (; indexed_ < known_.size(); ++indexed_) {
    for (const auto& run : known_[indexed_].submission.runs) {
      if (is_timed_verdict(run)) known_by_result_[run.test].emplace(*run.seconds, indexed_);
    }
  }
  const Run* slowest = nullptr;
  for (const auto& run : submission.runs) {
    if (!is_timed_verdict(run) || !known_by_result_.contains(run.test)) continue;
    if (slowest == nullptr || run.seconds > slowest->seconds) slowest = &run;
  }
  if (slowest == nullptr) return {};
  const auto& times = known_by_result_.at(slowest->test);
  const auto end = times.upper_bound(*slowest->seconds + printed_time_error);
  std::set<std::size_t> positions;
  for (auto time = times.lower_bound(*slowest->seconds - printed_time_error); time != end; ++time)
    positions.insert(time->second);
  return positions;
}

bool SubmissionCompleter::is_same_execution(const KnownExecution& known,
                                            const Submission& submission, const Path& file) const {
  const auto& other = known.submission;
  if (!times_can_tell_executions_apart(submission.runs) && known.folder != testing_folder(file))
    return false;
  // --build names only what no file of this import does.
  const bool name_yields = !options_.build.empty() && !known.folder.empty();
  if (!name_yields && !submission.build.empty() && submission.build != other.build) return false;
  if (has_start(submission) &&
      std::chrono::abs(submission.started - other.started) > leeway_around(other))
    return false;
  return is_log_of(submission.runs, submission.extent, other.runs);
}

void SubmissionCompleter::date(Submission& submission, const PlaceInFile& place) {
  auto start = submission.started;
  if (!has_start(submission)) {
    start = place.modified;
    if (options_.day) start = *options_.day;
  }
  recall_stored_executions(day_of(start));
  for (const auto position : likely_executions(submission)) {
    const auto& known = known_[position];
    if (!is_same_execution(known, submission, place.file)) continue;
    submission.project = known.submission.project;
    submission.site = known.submission.site;
    submission.build = known.submission.build;
    submission.started = known.submission.started;
    submission.day = known.submission.day;
    return;
  }
  if (options_.day) {
    const auto time_of_day = start - day_of(start);
    start = *options_.day + time_of_day;
  } else if (!has_start(submission)) {
    report_.note(
        "Files without a date were dated by when they were last changed; --date sets the day.");
  }
  submission.started = start;
  submission.day = day_of(start);
}

}  // namespace overrun
