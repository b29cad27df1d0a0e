#include "sources/ci/job_results.hpp"

#include "cache/records.hpp"
#include "formats/result_file.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace overrun {
namespace {

std::string stages_key(const SubmissionHeader& job) {
  return fmt::format("stages of {} in {}", job.build, job.project);
}

std::string names_key(const SubmissionHeader& job) {
  return fmt::format("builds of {} in {}", job.build, job.project);
}

double time_between(const Run& a, const Run& b) {
  return std::abs(a.seconds.value_or(0) - b.seconds.value_or(0));
}

void add_details_of(const Run& detailed, Run& run) {
  if ((run.status >= Status::failed) != (detailed.status >= Status::failed)) return;
  run.status = std::max(run.status, detailed.status);
  if (detailed.output.value_or("").size() > run.output.value_or("").size() && !run.limit)
    run.output = detailed.output;  // a log that states the limit has the whole output
  if (run.command.empty()) run.command = detailed.command;
  if (run.labels.empty()) run.labels = detailed.labels;
  if (!run.processors) run.processors = detailed.processors;
  if (!run.seconds && run.status != Status::skipped) run.seconds = detailed.seconds;
}

}  // namespace

bool reports_under_other_names(Cache& cache, const SubmissionHeader& job) {
  return load_setting(cache, stages_key(job)) || load_setting(cache, names_key(job));
}

bool JobResults::may_hide_a_timeout() const {
  return std::ranges::any_of(job_.runs, [](const Run& run) {
    return run.status == Status::failed && run.detail.empty() && run.seconds >= 1;
  });
}

std::optional<ParsedResults> JobResults::read(std::string file) {
  try {
    auto results = read_results(std::move(file));
    for (const auto& warning : results.warnings)
      pull_.report.note(fmt::format("Warning: a file of {} {}.", job_.url, warning));
    return results;
  } catch (const NotResults&) {
    return std::nullopt;
  } catch (const Error& error) {
    mark_as_partial();
    pull_.report.note(fmt::format("Skipped a file of {}, which {}", job_.url, error.what()));
    return std::nullopt;
  }
}

void JobResults::add_under_its_own_names(Submission test_xml) {
  const auto [entry, is_new] =
      separate_builds_.try_emplace(test_xml.site + " " + test_xml.build, job_);
  auto& named = entry->second;
  if (is_new) {
    std::tie(named.site, named.build, named.stamp, named.day) =
        std::tie(test_xml.site, test_xml.build, test_xml.stamp, test_xml.day);
    named.runs.clear();
    if (!named.base_build.empty()) named.base_build = named.build;
    named.aliases.front() += " " + entry->first;
  }
  std::ranges::move(test_xml.runs, std::back_inserter(named.runs));
}

void JobResults::add(Submission part, bool is_all) {
  if (part.stage.empty() && part.runs.size() == job_.runs.size() &&
      same_execution(job_.runs, part.runs))
    return;
  has_whole_tests_ |= !part.cases && !part.runs.empty();
  if (!part.note.empty()) job_.note = part.note;
  job_.extent = std::min(job_.extent, part.extent);
  if (is_all && part.cases) job_.cases = ExecutableCases{job_.build, std::move(part.cases->log)};
  stage_of_run_.resize(job_.runs.size() + part.runs.size(), part.stage);
  std::ranges::move(part.runs, std::back_inserter(job_.runs));
}

void JobResults::add_details(const Submission& part) {
  std::multimap<std::string_view, Run*> known_runs;
  for (auto& run : job_.runs) known_runs.emplace(run.test, &run);
  for (const auto& run : part.runs) {
    const auto [first, end] = known_runs.equal_range(run.test);
    for (auto entry = first; entry != end; ++entry) {
      auto& known = *entry->second;
      if (known.retried == run.retried &&
          (!known.seconds || time_between(known, run) < printed_time_error))
        add_details_of(run, known);
    }
  }
}

void JobResults::add_other_tests(Submission part) {
  // The cases of a test program are no tests beside the one that ran it.
  if (part.cases && has_whole_tests_) return;
  has_whole_tests_ |= !part.cases;
  std::set<std::string> known;
  for (const auto& run : job_.runs) known.insert(run.test);
  const auto shared =
      std::erase_if(part.runs, [&](const Run& run) { return known.contains(run.test); });
  if (known.empty()) job_.extent = std::min(job_.extent, part.extent);
  if (!known.empty() && shared >= known.size()) job_.extent = std::max(job_.extent, part.extent);
  std::ranges::move(part.runs, std::back_inserter(job_.runs));
  stage_of_run_.resize(job_.runs.size(), stage_of_run_.empty() ? "" : stage_of_run_.back());
}

void JobResults::mark_timeouts(const ParsedResults& console) {
  std::map<std::string_view, std::vector<Run*>> failed;
  for (auto& run : job_.runs) {
    if (run.status == Status::failed) failed[run.test].push_back(&run);
  }
  for (const auto& part : console.submissions) {
    for (const auto& seen : part.runs) {
      if (seen.status != Status::timeout || seen.retried || !failed.contains(seen.test)) continue;
      // Parallel stages repeat a test, and their console lines need not say which is whose.
      auto* closest = std::ranges::min(failed[seen.test], {}, [&](const Run* run) {
        return std::pair(run->status, time_between(*run, seen));
      });
      closest->status = Status::timeout;
    }
  }
}

/// Stages that run the same tests are builds of their own. That is remembered for the job, so that
/// a night on which one stage alone reported keeps its name.
void JobResults::split_by_stage(bool is_running) {
  const std::set<std::string> stages(stage_of_run_.begin(), stage_of_run_.end());
  if (stages.size() > 1) store_setting(pull_.cache, stages_key(job_), "apart");
  if (!load_setting(pull_.cache, stages_key(job_))) {
    // Until a pipeline ends, it is not known whether a second stage will repeat the first's tests.
    if (is_running && !stages.contains("")) job_.runs.clear();
    return;
  }
  auto runs = std::exchange(job_.runs, {});
  const auto whole_job = job_;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const auto& stage = stage_of_run_[i];
    if (stage.empty()) {
      job_.runs.push_back(std::move(runs[i]));
      continue;
    }
    const auto [entry, is_new] = separate_builds_.try_emplace(stage, whole_job);
    auto& own = entry->second;
    if (is_new) {
      own.build += "/" + stage;
      if (!own.base_build.empty()) own.base_build += "/" + stage;
      own.aliases.front() += " " + stage;
      // It may be stored under the job's name already, and is then renamed.
      if (stages.size() == 1) own.aliases.push_back(whole_job.aliases.front());
    }
    own.runs.push_back(std::move(runs[i]));
  }
}

void JobResults::store(Submission submission, std::optional<BuildState> state) {
  // A job fails when a test does; that is only its own failure if no test ran.
  if (state && (state != BuildState::job_failed || submission.runs.empty()))
    submission.state = *state;
  if (!state || submission.state != BuildState::ok)
    submission.extent = std::min(submission.extent, Extent::some);
  if (submission.runs.empty()) submission.extent = Extent::none;
  if (submission.state == BuildState::ok && submission.extent == Extent::complete)
    submission.note.clear();
  // While a job runs, it is not even known under which name its results will come.
  if (state || !submission.runs.empty()) pull_.store(submission);
}

/// A line for each: the site, the build, and by how many days its testing day differs from the
/// job's.
void JobResults::remember_names() const {
  std::string lines;
  for (const auto& [key, named] : separate_builds_)
    lines += fmt::format("{}\t{}\t{}\n", one_line(named.site), one_line(named.build),
                         (named.day - job_.day).count());
  store_setting(pull_.cache, names_key(job_), lines);
}

void JobResults::take_remembered_names() {
  for (const auto& line : split(load_setting(pull_.cache, names_key(job_)).value_or(""), "\n")) {
    const auto fields = split(line, "\t");
    if (fields.size() != 3) continue;
    Submission names;
    names.site = fields[0];
    names.build = fields[1];
    names.day = job_.day + Days(parse_integer(fields[2]).value_or(0));
    add_under_its_own_names(std::move(names));
  }
  // It may be stored under the job's name already, and is then renamed.
  if (!separate_builds_.empty())
    separate_builds_.begin()->second.aliases.push_back(job_.aliases.front());
}

void JobResults::store(std::optional<BuildState> state) {
  if (!separate_builds_.empty()) remember_names();
  // A night that breaks before its tests is one of the builds that the job runs on other nights.
  if (!has_runs() && state && state != BuildState::ok) take_remembered_names();
  split_by_stage(!state);
  if (separate_builds_.empty() || !job_.runs.empty()) store(job_, state);
  for (auto& [name, named] : separate_builds_) store(std::move(named), state);
  // Its names and times stay, to tell its results from those of other jobs.
  for (auto& run : job_.runs) run.output.reset();
  pull_.observer.stored();
}

}  // namespace overrun
