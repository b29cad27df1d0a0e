#pragma once

#include "report/row_writer.hpp"
#include "workspace/workspace.hpp"

// What the cache holds, oldest first. Without dates in the filter, all of it.
namespace overrun {

using RecordSink = std::function<void(const Record&)>;

void each_run(Workspace& workspace, const Filter& filter, const RecordSink& sink);
/// Returns how many of the outputs were truncated.
std::size_t each_case(Workspace& workspace, const Filter& filter, const RecordSink& sink);
/// Submissions, and expected builds that are missing.
void each_build(Workspace& workspace, const Filter& filter, const RecordSink& sink);

struct RunView {
  RunDetails details;
  std::optional<std::string> output;  // fit to show
  bool can_fetch = false;             // a server may still have the output
};
RunView view_run(Workspace& workspace, const StoredSubmission& submission, const RunKey& key);

}  // namespace overrun
