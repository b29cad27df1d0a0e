#include "formats/case_log.hpp"

#include "formats/bytes.hpp"

namespace overrun {

bool is_truncated(std::string_view output) {
  return contains(output, "test output was removed since it exceeds") ||
         contains(output, "...[truncated ");
}

CaseLog read_case_log(std::string_view raw_output) {
  const auto output = clean_output(std::string(raw_output));
  auto log = read_gtest_log(output);
  if (log.framework == Framework::none) log = read_teuchos_log(output);
  log.truncated = is_truncated(output);
  return log;
}

}  // namespace overrun
