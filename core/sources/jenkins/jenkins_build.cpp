#include "sources/jenkins/jenkins_build.hpp"

#include "base/input_limits.hpp"
#include "cache/records.hpp"
#include "formats/job_console.hpp"
#include "sources/ci/job_results.hpp"
#include "sources/jenkins/jenkins_artifacts.hpp"
#include "sources/jenkins/jenkins_report_fetch.hpp"
#include "sources/url.hpp"

#include <algorithm>
#include <utility>

namespace overrun {
namespace {

constexpr std::size_t most_artifacts = 5000;

/// Once a job turns out to report under other names, what was stored under its own name is fetched
/// again.
Fetch fetch_of_build(Cache& cache, const Submission& job) {
  return {"jenkins in " + job.project,
          fmt::format("{} as {}{}", job.aliases.front(), job.build,
                      reports_under_other_names(cache, job) ? " and others" : "")};
}

/// Tries the places where a build may have its results, the best first, until one gives runs.
class BuildPuller : public std::enable_shared_from_this<BuildPuller> {
 public:
  BuildPuller(Pull& pull, const Submission& job, jenkins::Build build)
      : pull_(pull), job_(job), build_(std::move(build)), results_(pull, job) {}

  void start() { read_artifacts(test_xml_artifacts(build_), &BuildPuller::try_report); }

 private:
  using Step = void (BuildPuller::*)();

  bool is_over() const { return results_.has_runs() || !failure_.empty(); }

  void try_report() {
    if (is_over() || !build_.has_report) return try_other_artifacts();
    fetch_jenkins_report(pull_, job_.url, [self = shared_from_this()](FetchedReport report) {
      self->failure_ = std::move(report.failure);
      for (auto& part : report.results.submissions) self->results_.add(std::move(part), false);
      self->try_other_artifacts();
    });
  }

  void try_other_artifacts() {
    if (is_over()) return try_console();
    read_artifacts(other_result_artifacts(build_), &BuildPuller::try_console);
  }

  void try_console() {
    // The console of a running build ends inside a test, which would read as a crash.
    if (build_.running || !failure_.empty() ||
        (results_.has_runs() && !results_.may_hide_a_timeout()))
      return finish();
    const auto receive = [self = shared_from_this()](HttpReply& reply) {
      self->failure_ = fault_of_file_reply(reply, self->pull_);
      if (self->failure_.empty() && reply.status == 200) self->read_console(std::move(reply.body));
      self->finish();
    };
    pull_.http.add({.url = job_.url + "consoleText", .on_reply = receive, .urgent = true});
  }

  void read_console(std::string console) {
    if (job_timed_out(console)) build_.state = BuildState::job_timeout;
    if (build_.state != BuildState::ok) results_.set_note(last_error_line(console));
    auto results = results_.read(std::move(console));
    if (!results) return;
    if (results_.has_runs()) return results_.mark_timeouts(*results);
    add(std::move(*results), true);
  }

  void read_artifacts(Names paths, Step next) {
    if (paths.empty()) return (this->*next)();
    if (paths.size() > most_artifacts) {
      paths.resize(most_artifacts);
      results_.mark_as_partial();
      pull_.report.note(
          fmt::format("Only the first {} artifacts of {} are read.", most_artifacts, job_.url));
    }
    bodies_.assign(paths.size(), "");
    open_requests_ = paths.size();
    bytes_ = 0;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      auto segments = split(paths[i], "/");
      std::ranges::transform(segments, segments.begin(), percent_encode);
      const auto receive = [self = shared_from_this(), i, next](HttpReply& reply) {
        self->keep_artifact(i, reply);
        if (--self->open_requests_ > 0) return;
        self->add_artifacts();
        (self.get()->*next)();
      };
      pull_.http.add({.url = job_.url + "artifact/" + join(segments, "/"),
                      .on_reply = receive,
                      .urgent = true});
    }
  }

  void keep_artifact(std::size_t index, HttpReply& reply) {
    if (reply.status == 403) {
      artifacts_refused_ = true;
      return;
    }
    if (failure_.empty()) failure_ = fault_of_file_reply(reply, pull_);
    bytes_ += reply.body.size();
    if (bytes_ > input_limits::file_bytes) {
      failure_ = fmt::format("its results are larger than the limit of {} MiB",
                             input_limits::file_bytes / input_limits::mebibyte);
    }
    if (failure_.empty() && reply.status == 200) bodies_[index] = std::move(reply.body);
  }

  void add_artifacts() {
    std::vector<ArtifactResults> files;
    for (auto& body : std::exchange(bodies_, {})) {
      auto time = time_of_last_test_log(body, build_.ended);
      auto results = results_.read(std::move(body));
      if (!results) continue;
      if (!time) time = time_of_report(*results);
      files.push_back({std::move(*results), time});
    }
    const bool had_files = !files.empty();
    drop_leftovers(files, build_);
    if (had_files && files.empty())
      pull_.report.note("Artifacts that are older than their Jenkins build were left out.");
    for (auto& file : files) add(std::move(file.results), files.size() == 1);
  }

  void add(ParsedResults results, bool is_only_file) {
    for (auto& part : results.submissions) {
      if (part.origin == Origin::ctest_file && !part.build.empty() && !part.site.empty() &&
          pull_.source.build_template.empty()) {
        results_.add_under_its_own_names(std::move(part));
      } else {
        results_.add(std::move(part), is_only_file && results.submissions.size() == 1);
      }
    }
  }

  void finish() {
    if (artifacts_refused_) {
      const std::string why =
          "Jenkins refused the artifacts, which can need a permission of their own";
      if (results_.has_runs()) {
        pull_.report.note(why + ".");
      } else {
        failure_ = why;
      }
    }
    if (!failure_.empty())
      return pull_.report.failures.push_back(fmt::format("{}: {}", job_.url, failure_));
    results_.store(build_.running ? std::nullopt : std::optional(build_.state));
    record_fetch(pull_.cache, fetch_of_build(pull_.cache, job_), !build_.running);
  }

  Pull& pull_;
  Submission job_;
  jenkins::Build build_;
  JobResults results_;
  Names bodies_;
  std::size_t bytes_ = 0;
  std::size_t open_requests_ = 0;
  std::string failure_;
  bool artifacts_refused_ = false;
};

}  // namespace

void pull_jenkins_build(Pull& pull, const Submission& job, const jenkins::Build& build) {
  if (!is_settled(pull.cache, fetch_of_build(pull.cache, job)))
    std::make_shared<BuildPuller>(pull, job, build)->start();
}

}  // namespace overrun
