#pragma once

#include "failures/output_text.hpp"
#include "report/row_writer.hpp"
#include "workspace/workspace.hpp"

// What the cache holds, oldest first. Without dates in the filter, all of it.
namespace overrun {

using RecordSink = std::function<void(const Record&)>;

void each_run(Workspace& workspace, const Filter& filter, const RecordSink& sink);
/// Returns how many of the outputs were truncated.
std::size_t each_case(Workspace& workspace, const Filter& filter, const RecordSink& sink);
/// Submissions, and expected builds that are missing. Returns the builds whose mode is unknown.
Names each_build(Workspace& workspace, const Filter& filter, const RecordSink& sink);

/// Whether the filter's glob of tests, if it has one, matches any test in the cache.
bool has_test(Workspace& workspace, const Filter& filter);

struct RunView {
  RunDetails details;
  std::string url;
  std::shared_ptr<const OutputText> output;
  std::size_t trouble = 0;  // where in the output a failed run went wrong
  bool can_fetch = false;   // a server may still have the output
};
RunView view_run(Workspace& workspace, const StoredSubmission& submission, const RunKey& key,
                 bool failed);

}  // namespace overrun
