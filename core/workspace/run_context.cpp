#include "workspace/run_context.hpp"

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "cache/outputs.hpp"
#include "failures/error_text.hpp"
#include "failures/signature.hpp"

namespace overrun {
namespace {

std::string comparable_output(Workspace& workspace, const RunKey& key, std::string_view whose) {
  constexpr std::size_t most_mebibytes = 8;
  auto output = load_output(workspace.cache(), key);
  if (!output) throw Error("The output of {} is not stored.", whose);
  if (output->size() > (most_mebibytes << 20))
    throw Error("The output of {} is too long to compare: over {} MiB.", whose, most_mebibytes);
  return error_text::without_durations(clean_output(std::move(*output)));
}

}  // namespace

std::vector<Commit> commits_between(Workspace& workspace, const StoredSubmission& before,
                                    const StoredSubmission& run) {
  if (run.revision.empty() || run.revision == before.revision) return {};
  return list_commits(workspace.cache(), run.project, run.revision);
}

RunTrouble trouble_of(Workspace& workspace, const StoredRun& run) {
  RunTrouble trouble;
  const auto details = load_details(workspace.cache(), run.key);
  if (run.timed_out() && details.log && details.log->interrupted() != nullptr)
    trouble.cut_case = details.log->interrupted()->name;
  const auto output = clean_output(load_output(workspace.cache(), run.key).value_or(""));
  trouble.signature = failure_signature(output, "", run.timed_out()).text;
  return trouble;
}

FileEdit outputs_to_compare(Workspace& workspace, const RunKey& pass, const RunKey& run) {
  return {"output", comparable_output(workspace, pass, "the last pass"),
          comparable_output(workspace, run, "this run")};
}

}  // namespace overrun
