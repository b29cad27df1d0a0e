#include "sources/jenkins/jenkins_build.hpp"

#include "base/input_limits.hpp"
#include "cache/records.hpp"
#include "formats/result_file.hpp"
#include "sources/jenkins/jenkins_naming.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace overrun {
namespace {

constexpr std::size_t most_artifacts = 5000;
constexpr std::string_view suite_fields =
    "suites[name,enclosingBlockNames,stdout,"
    "cases[className,name,status,skipped,duration,errorDetails,errorStackTrace,stdout]]";

std::string file_name(const std::string& path) {
  return lower(path.substr(path.rfind('/') + 1));
}
bool is_ctest_file(const std::string& path) {
  return file_name(path) == "test.xml" || file_name(path) == "test.xml.gz";
}

bool may_be_report(const std::string& path) {
  const auto name = lower(path);
  const bool is_xml = name.ends_with(".xml") || name.ends_with(".xml.gz");
  return (is_xml &&
          (contains(name, "test") || contains(name, "junit") || contains(name, "result")) &&
          !contains(path, "Testing/2")) ||
         file_name(path).starts_with("lasttest.log") || file_name(path).starts_with("lasttest_");
}

/// Tries the places where a build may have its results, the best first, until one gives runs.
class BuildPuller : public std::enable_shared_from_this<BuildPuller> {
 public:
  BuildPuller(Pull& pull, Submission submission, const jenkins::Build& build, Fetch fetch)
      : pull_(pull), submission_(std::move(submission)), build_(build), fetch_(std::move(fetch)) {
    choices_.push_back(artifacts(is_ctest_file));
    if (build.has_report) {
      choices_.push_back({submission_.url + "testReport/api/json?tree=" +
                          percent_encode(fmt::format(
                              "{0},childReports[child[number,url],result[{0}]]", suite_fields))});
    }
    choices_.push_back(artifacts(may_be_report));
    // The console of a running build ends inside a test, which would read as a crash.
    if (!build.running) choices_.push_back({submission_.url + "consoleText"});
  }

  void try_next_choice() {
    // Before CTest 3.27 a report cannot tell a timeout from a failure, but the console can.
    const auto may_be_timeout = [](const Run& run) {
      return run.status == Status::failed && run.detail.empty() && run.seconds >= 1;
    };
    const bool wants_console =
        !build_.running && std::ranges::any_of(submission_.runs, may_be_timeout);
    if (wants_console) next_choice_ = std::max(next_choice_, choices_.size() - 1);
    while ((wants_console || (submission_.runs.empty() && separate_builds_.empty())) &&
           next_choice_ < choices_.size() && failure_.empty()) {
      ++next_choice_;
      const auto& urls = current_urls();
      bodies_.assign(urls.size(), "");
      open_requests_ = urls.size();
      bytes_ = 0;
      for (std::size_t i = 0; i < urls.size(); ++i) {
        pull_.http.add({.url = urls[i],
                        .on_reply = [self = shared_from_this(),
                                     i](HttpReply& reply) { self->receive(i, reply); },
                        .urgent = true});
      }
      if (open_requests_ > 0) return;
    }
    finish();
  }

 private:
  const Names& current_urls() const { return choices_[next_choice_ - 1]; }

  Names artifacts(bool (*wanted)(const std::string&)) {
    Names urls;
    for (const auto& path : build_.artifacts) {
      auto segments = split(path, "/");
      if (!wanted(path) || has(segments, "..")) continue;
      if (urls.size() == most_artifacts) {
        submission_.extent = Extent::some;
        pull_.report.note(fmt::format("Only the first {} artifacts of {} are read.", most_artifacts,
                                      submission_.url));
        break;
      }
      std::ranges::transform(segments, segments.begin(), percent_encode);
      urls.push_back(submission_.url + "artifact/" + join(segments, "/"));
    }
    return urls;
  }

  void receive(std::size_t index, HttpReply& reply) {
    if (reply.status == 200) {
      keep_body(index, std::move(reply.body));
    } else if (reply.status == 403 && contains(current_urls()[index], "/artifact/")) {
      artifacts_refused_ = true;
    } else if (reply.status == 0) {
      failure_ = reply.error;
    } else if (reply.status != 404) {  // which means no report, or an artifact that has expired
      failure_ = fmt::format("HTTP {}", reply.status);
    }
    --open_requests_;
    if (open_requests_ > 0) return;
    for (auto& body : bodies_) {
      if (!body.empty()) read(std::move(body));
    }
    try_next_choice();
  }

  void keep_body(std::size_t index, std::string body) {
    if (looks_like_html(body)) {
      failure_ = "an HTML login page came in place of its results; " + access_advice(pull_);
      return;
    }
    bytes_ += body.size();
    if (bytes_ > input_limits::file_bytes) {
      failure_ = fmt::format("its results are larger than the limit of {} MiB",
                             input_limits::file_bytes / input_limits::mebibyte);
      return;
    }
    bodies_[index] = std::move(body);
  }

  void read(std::string body) {
    const bool is_console = current_urls().front().ends_with("consoleText");
    const bool is_report = contains(current_urls().front(), "testReport/api");
    if (is_console && jenkins::job_timed_out(body)) build_.state = BuildState::job_timeout;
    if (is_console && build_.state != BuildState::ok)
      submission_.note = jenkins::last_error_line(body);
    ParsedResults results;
    try {
      results = read_results(std::move(body));
    } catch (const Error& error) {
      // Jenkins makes the report itself, so a damaged one was damaged on the way.
      if (is_report) failure_ = fmt::format("its test report {}", error.what());
      if (is_report || dynamic_cast<const NotResults*>(&error) != nullptr) return;
      submission_.extent = Extent::some;
      return pull_.report.note(
          fmt::format("Skipped a file of {}, which {}", submission_.url, error.what()));
    }
    if (is_console && !submission_.runs.empty()) return mark_timeouts(results);
    for (auto& part : results.submissions) {
      if (part.origin == Origin::ctest_file && !part.build.empty() && !part.site.empty() &&
          pull_.source.build_template.empty()) {
        add_named(std::move(part));
        continue;
      }
      if (!is_report && same_execution(submission_.runs, part.runs) &&
          part.runs.size() == submission_.runs.size())
        continue;  // in two formats
      if (!part.note.empty()) submission_.note = part.note;
      submission_.extent = std::min(submission_.extent, part.extent);
      if (results.submissions.size() == 1 && bodies_.size() == 1 && part.cases) {
        submission_.cases = ExecutableCases{submission_.build, std::move(part.cases->log)};
      }
      stage_of_run_.resize(submission_.runs.size() + part.runs.size(), part.stage);
      std::ranges::move(part.runs, std::back_inserter(submission_.runs));
    }
  }

  void mark_timeouts(const ParsedResults& console) {
    std::map<std::string_view, std::vector<Run*>> failed;
    for (auto& run : submission_.runs) {
      if (run.status == Status::failed) failed[run.test].push_back(&run);
    }
    for (const auto& part : console.submissions) {
      for (const auto& seen : part.runs) {
        if (seen.status != Status::timeout || seen.retried || !failed.contains(seen.test)) continue;
        // Parallel stages repeat a test, and their console lines do not say which is whose.
        auto* closest = std::ranges::min(failed[seen.test], {}, [&](const Run* run) {
          return std::pair(run->status,
                           std::abs(run->seconds.value_or(0) - seen.seconds.value_or(0)));
        });
        closest->status = Status::timeout;
      }
    }
  }

  /// Stages that run the same tests are builds of their own. That is remembered for the job, so
  /// that a night on which one stage alone reported keeps its name.
  void split_by_stage() {
    const std::set<std::string> stages(stage_of_run_.begin(), stage_of_run_.end());
    const auto key = fmt::format("stages of {} in {}", submission_.build, submission_.project);
    if (stages.size() > 1) store_setting(pull_.cache, key, "apart");
    if (!load_setting(pull_.cache, key)) {
      // Until a pipeline ends, it is not known whether a second stage will repeat the first's
      // tests.
      if (build_.running && !stages.contains("")) submission_.runs.clear();
      return;
    }
    auto runs = std::exchange(submission_.runs, {});
    const auto job = submission_;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const auto& stage = stage_of_run_[i];
      if (stage.empty()) {
        submission_.runs.push_back(std::move(runs[i]));
        continue;
      }
      const auto [entry, is_new] = separate_builds_.try_emplace(stage, job);
      auto& own = entry->second;
      if (is_new) {
        own.build += "/" + stage;
        if (!own.base_build.empty()) own.base_build += "/" + stage;
        own.aliases.front() += " " + stage;
      }
      own.runs.push_back(std::move(runs[i]));
    }
  }

  /// A Test.xml gives the names by which CDash knows its build, and one job may run several builds.
  void add_named(Submission part) {
    const auto [entry, is_new] =
        separate_builds_.try_emplace(part.site + " " + part.build, submission_);
    auto& named = entry->second;
    if (is_new) {
      std::tie(named.site, named.build, named.stamp, named.day) =
          std::tie(part.site, part.build, part.stamp, part.day);
      named.runs.clear();
      named.aliases.front() += " " + entry->first;
    }
    std::ranges::move(part.runs, std::back_inserter(named.runs));
  }

  void store(Submission submission) {
    // A job fails when a test does; that is only its own failure if no test ran.
    if (!build_.running && (build_.state != BuildState::job_failed || submission.runs.empty()))
      submission.state = build_.state;
    if (build_.running || submission.state != BuildState::ok)
      submission.extent = std::min(submission.extent, Extent::some);
    if (submission.runs.empty()) submission.extent = Extent::none;
    if (submission.state == BuildState::ok && submission.extent == Extent::complete)
      submission.note.clear();
    // While a build runs, it is not even known under which name its results will come.
    if (!build_.running || !submission.runs.empty()) pull_.store(submission);
  }

  void finish() {
    if (artifacts_refused_) {
      const std::string why =
          "Jenkins refused the artifacts, which can need a permission of their own";
      if (submission_.runs.empty() && separate_builds_.empty()) {
        failure_ = why;
      } else {
        pull_.report.note(why + ".");
      }
    }
    if (!failure_.empty())
      return pull_.report.failures.push_back(fmt::format("{}: {}", submission_.url, failure_));
    split_by_stage();
    if (separate_builds_.empty() || !submission_.runs.empty()) store(std::move(submission_));
    for (auto& [name, named] : separate_builds_) store(std::move(named));
    record_fetch(pull_.cache, fetch_, !build_.running);
    pull_.observer.stored();
  }

  Pull& pull_;
  Submission submission_;
  Names stage_of_run_;
  std::map<std::string, Submission> separate_builds_;  // by stage, or by the names of a Test.xml
  jenkins::Build build_;
  Fetch fetch_;
  std::vector<Names> choices_;  // each is the addresses of one place's files
  std::size_t next_choice_ = 0;
  Names bodies_;
  std::size_t bytes_ = 0;
  std::size_t open_requests_ = 0;
  std::string failure_;
  bool artifacts_refused_ = false;
};

}  // namespace

void pull_jenkins_build(Pull& pull, const JenkinsJob& job, const jenkins::Build& build,
                        const std::string& project) {
  auto submission = describe_jenkins_build(pull, job, build, project);
  Fetch fetch{"jenkins in " + project, submission.aliases.front() + " as " + submission.build};
  if (!is_settled(pull.cache, fetch))
    std::make_shared<BuildPuller>(pull, std::move(submission), build, std::move(fetch))
        ->try_next_choice();
}

}  // namespace overrun
