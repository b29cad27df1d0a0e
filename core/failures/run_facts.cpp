#include "failures/run_facts.hpp"
#include "base/bytes.hpp"

namespace overrun {

const RunFacts& facts_of(const StoredRun& run, const FactsByRun& facts) {
  static const RunFacts none;
  const auto found = facts.find(run.key);
  if (found == facts.end()) return none;
  return found->second;
}

bool went_wrong(const Run& run) {
  if (run.status == Status::skipped) return not_run_signature(run.detail).has_value();
  return run.status != Status::passed;
}

RunFacts read_run_facts(const SubmissionHeader& submission, const Run& run, std::string output,
                        const Policy& policy) {
  if (run.status == Status::skipped) return {not_run_signature(run.detail).value()};
  const auto cleaned = clean_output(std::move(output));
  return {failure_signature(cleaned, run.detail, run.status == Status::timeout),
          gpu_of(submission, cleaned, policy)};
}

std::string gpu_of(const SubmissionHeader& submission, std::string_view output,
                   const Policy& policy) {
  if (auto named = gpu_named_in(output); !named.empty()) return named;
  return facet(policy.facets_of(submission.build, submission.site), "gpu");
}

void mark_full_disk(const SubmissionHeader& submission, const std::vector<RunKey>& runs,
                    FactsByRun& facts) {
  bool full_disk = failure_signature(submission.note, "", false).symptoms.full_disk;
  for (const auto& key : runs) full_disk |= facts[key].signature.symptoms.full_disk;
  for (const auto& key : runs) facts[key].beside_full_disk = full_disk;
}

void fail_if_it_cannot_start(Series& series, FactsByRun& facts) {
  const auto& latest = facts_of(series.runs.back(), facts);
  if (latest.signature.kind != FailureKind::not_run) return;
  for (auto run = series.runs.rbegin(); run != series.runs.rend(); ++run) {
    if (run->status != Status::skipped) return;
    run->status = Status::failed;
    facts[run->key] = latest;
  }
}

}  // namespace overrun
