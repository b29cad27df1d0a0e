#pragma once

#include "model/run.hpp"

namespace overrun {

/// Whether CTest or Jenkins cut a piece out of this output.
bool is_truncated(std::string_view output);

/// The cases in a test's raw output, from gtest or from Teuchos.
CaseLog read_case_log(std::string_view raw_output);

// The two readers behind it, which take cleaned output.
CaseLog read_gtest_log(std::string_view output, bool truncated);
CaseLog read_teuchos_log(std::string_view output);

}  // namespace overrun
