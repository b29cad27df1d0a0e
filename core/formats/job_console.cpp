#include "formats/job_console.hpp"

#include "base/bytes.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace overrun {

bool job_timed_out(std::string_view console) {
  static const Pattern by_limit(
      R"(Cancelling nested steps due to timeout|Build timed out \(after|)"
      R"(##\[error\].*has (?:exceeded the maximum execution time|timed out)|)"
      R"(Job failed: execution took longer than)");
  return by_limit.find(console);
}

std::string last_error_line(std::string_view console) {
  static const Pattern error(R"((?i)\b(?:error|fatal|failed|no space left)\b)");
  static const Pattern gives_only_exit_code(
      R"((?:Process completed with|Job failed:) exit (?:code|status))");
  std::string_view last;
  while (!console.empty()) {
    const auto line = take_line(console);
    if (error.find(line) && (last.empty() || !gives_only_exit_code.find(line))) last = line;
  }
  return shortened(one_line(clean_output(std::string(last))), input_limits::quoted_message_bytes);
}

}  // namespace overrun
