#include "frameworks/case_log.hpp"

#include "base/bytes.hpp"

namespace overrun {

bool is_truncated(std::string_view output) {
  return contains(output, "test output was removed since it exceeds") ||
         contains(output, "...[truncated ");
}

CaseLog read_case_log(std::string_view raw_output) {
  const bool is_clean = is_clean_output(raw_output);
  const auto cleaned = is_clean ? "" : clean_output(std::string(raw_output));
  const auto output = is_clean ? raw_output : cleaned;
  const bool truncated = is_truncated(output);
  auto log = read_gtest_log(output, truncated);
  if (log.framework == Framework::none) log = read_teuchos_log(output);
  log.truncated = truncated;
  return log;
}

}  // namespace overrun
