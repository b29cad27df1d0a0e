#pragma once

#include "sources/pull.hpp"

namespace overrun {

struct FetchedReport {
  ParsedResults results;  // none if the build has no report
  std::string failure;
};

/// Fetches a build's test report. For a case without output, Jenkins repeats that of the whole
/// suite, so the cases' outputs are asked for apart, and only where that stays small.
void fetch_jenkins_report(Pull& pull, const std::string& build_url,
                          std::function<void(FetchedReport)> done);

/// Why a reply for a build's file is of no use. Empty for a good one, and for 404, which means that
/// there is no such file.
std::string fault_of_file_reply(const HttpReply& reply, const Pull& pull);

}  // namespace overrun
