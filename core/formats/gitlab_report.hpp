#pragma once

#include "formats/json.hpp"
#include "model/submission.hpp"

namespace overrun {

/// One job's part of the test report that GitLab makes of a pipeline's JUnit files.
ParsedResults read_gitlab_report(const Json& report, const std::string& job);

}  // namespace overrun
