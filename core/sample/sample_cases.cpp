#include "sample/sample_cases.hpp"
#include <fmt/format.h>
#include "sample/sample_values.hpp"

// A description has [[build]], [[test]], [[event]] and [[commit]] tables. Every test passes in
// every build on every night, unless an event says otherwise. Nights count from 0.

namespace overrun {
namespace {

using namespace sample_values;

constexpr std::chrono::hours pull_request_start{15};
constexpr std::size_t short_hash_length = 7;
constexpr double spread_between_tests = 0.3;
constexpr double spread_between_runs = 0.06;
constexpr double failure_speedup = 10;  // a test that fails stops early
// `{n}` in an event's output is a number that differs in each run, like a process id.
constexpr double usual_changing_number = 20'000;
constexpr double spread_of_changing_number = 0.9;

bool covers_night(TomlTable& table, int night) {
  const auto nights = split(text(table, "nights"), " ");
  return nights.empty() || has(nights, std::to_string(night));
}

class CaseDescription {
 public:
  CaseDescription(std::string_view description, const std::string& file_name)
      : root_(description, file_name), events_(root_.tables("event")) {}

  std::vector<Submission> submissions() {
    std::vector<Submission> all;
    for (int night = 0; night < number(root_, "nights", 0); ++night) {
      for (auto& build : root_.tables("build")) {
        if (covers_night(build, night)) all.push_back(submission(build, night));
      }
    }
    return all;
  }

 private:
  Submission submission(TomlTable& build, int night) {
    Submission result;
    result.project = text(root_, "project");
    result.build = text(build, "name");
    result.site = text(build, "site");
    result.pull_request = text(build, "pull_request");
    result.group = "Nightly";
    result.origin = Origin::cdash_index;
    result.day = day(root_, "first_day") + Days(night);
    result.started = result.day + nightly_start;
    if (!result.pull_request.empty()) result.started = result.day + pull_request_start;
    result.revision =
        text(build, "revision",
             digest(result.project + day_text(result.day)).substr(0, short_hash_length));
    result.aliases = {fmt::format("sample:{}:{}:{}:{}", result.project, result.build, result.site,
                                  epoch_seconds(result.started))};
    for (auto& commit : root_.tables("commit")) {
      if (covers_night(commit, night))
        result.commits.push_back({text(commit, "id"), "", text(commit, "message")});
    }
    for (auto& test : root_.tables("test")) {
      Names names;
      test.read("names", names);
      for (const auto& name : names) {
        const double seconds =
            number(test, "seconds", 1) * number(build, "speed", 1) *
            jitter(name, spread_between_tests) *
            jitter(result.build + name + day_text(result.day), spread_between_runs);
        result.runs.push_back({.test = name, .seconds = seconds, .output = text(build, "banner")});
      }
    }
    for (auto& event : events_) {
      if (covers_night(event, night) && glob_matches(text(event, "builds", "*"), result.build) &&
          glob_matches(text(event, "sites", "*"), result.site) &&
          text(event, "pull_request", result.pull_request) == result.pull_request)
        apply(event, result);
    }
    return result;
  }

  void apply(TomlTable& event, Submission& submission) {
    const auto outcome = text(event, "outcome", "failed");
    const auto is_hit = [&](const Run& run) {
      return glob_matches(text(event, "tests", "*"), run.test);
    };
    if (outcome.starts_with("job_")) {
      std::erase_if(submission.runs, is_hit);
      submission.state = BuildState::job_failed;
      if (outcome == "job_timeout") submission.state = BuildState::job_timeout;
      submission.extent = Extent::some;
      if (submission.runs.empty()) submission.extent = Extent::none;
      submission.note = text(event, "output");
      return;
    }
    for (auto& run : submission.runs) {
      if (!is_hit(run)) continue;
      if (outcome == "timeout") {
        run.status = Status::timeout;
        run.seconds = number(root_, "limit", 0);
      } else {
        run.status = Status::failed;
        *run.seconds /= failure_speedup;
      }
      const double changing_number =
          usual_changing_number *
          jitter(run.test + day_text(submission.day), spread_of_changing_number);
      const auto output = replace_all(text(event, "output"), "{site}", submission.site);
      *run.output += replace_all(output, "{n}", fmt::format("{:.0f}", changing_number));
    }
  }

  TomlTable root_;
  std::vector<TomlTable> events_;
};

}  // namespace

std::vector<Submission> reconstruct_case(std::string_view description,
                                         const std::string& file_name) {
  return CaseDescription(description, file_name).submissions();
}

}  // namespace overrun
