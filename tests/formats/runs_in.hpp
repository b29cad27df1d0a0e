#pragma once

#include "formats/result_file.hpp"

namespace overrun::test {

/// `stage: test status seconds;` for each run of a file.
inline std::string runs_in(const std::string& bytes) {
  std::string text;
  const auto results = read_results(bytes);
  for (const auto& submission : results.submissions) {
    if (results.has_several_stages()) text += submission.stage + ": ";
    for (const auto& run : submission.runs) {
      text += fmt::format("{} {} {}{};", run.test, name_of(run.status), run.seconds.value_or(-1),
                          run.retried ? " retried" : "");
    }
  }
  return text;
}

}  // namespace overrun::test
