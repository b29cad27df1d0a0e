#include "sources/ci/hosted_job.hpp"

#include "base/archive.hpp"
#include "base/input_limits.hpp"
#include "sources/ci/file_times.hpp"
#include "sources/files/candidates.hpp"

#include <algorithm>
#include <utility>

namespace overrun {

bool is_worth_downloading(std::int64_t bytes, bool is_likely_to_hold_results) {
  return std::cmp_less_equal(bytes, is_likely_to_hold_results ? input_limits::likely_artifact_bytes
                                                              : input_limits::other_artifact_bytes);
}

void name_hosted_job(Submission& job, const std::string& name, const Trigger& trigger,
                     const std::string& main_branch) {
  job.origin = Origin::ci_job;
  job.build = shortened(one_line(name), input_limits::name_bytes);
  job.day = day_of(job.started);
  job.pull_request = trigger.pull_request;
  const bool is_other_branch =
      !trigger.branch.empty() && !main_branch.empty() && trigger.branch != main_branch;
  if (job.pull_request.empty() && is_other_branch) {
    if (trigger.has_own_history) {
      job.build += "@" + trigger.branch;
    } else {
      job.pull_request = trigger.branch;
    }
  }
  if (!job.pull_request.empty()) job.base_build = job.build;
  // A branch may be both compared and followed.
  job.aliases.front() += " as " + job.build;
}

std::vector<Submission> read_hosted_artifact(std::string bytes, const SubmissionHeader& job,
                                             JobResults& results) {
  constexpr std::chrono::hours clock_leeway{1};
  std::vector<ArchiveMember> files;
  if (is_archive(bytes)) {
    files = unpack(bytes, member_may_hold_results);
  } else {
    files.push_back({.bytes = std::move(bytes)});
  }
  std::vector<Submission> parts;
  for (auto& file : files) {
    auto time = time_of_last_test_log(file.bytes, job.ended);
    auto read = results.read(std::move(file.bytes));
    if (!read) continue;
    if (!time) time = time_of_report(*read);
    if (time && time->at < job.started - (time->has_zone ? clock_leeway : furthest_behind))
      continue;
    std::ranges::move(read->submissions, std::back_inserter(parts));
  }
  std::erase_if(parts, [](const Submission& part) { return part.runs.empty(); });
  // CTest's own files hold the cases of single test programs too.
  std::ranges::stable_sort(parts, {}, [](const Submission& part) {
    return std::pair(part.cases.has_value(), part.origin != Origin::ctest_file);
  });
  return parts;
}

}  // namespace overrun
