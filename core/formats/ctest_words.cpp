#include "formats/ctest_words.hpp"

#include "base/text.hpp"

namespace overrun {

std::string_view reason_for_not_running(std::string_view line) {
  if (line.starts_with("Unable to find executable") ||
      line.starts_with("Could not find executable"))
    return "Unable to find executable";
  if (line.starts_with("Unable to find required file")) return "Required Files Missing";
  if (line.starts_with("Failed test dependencies")) return "Fixture dependency failed";
  if (line.starts_with("Failed to change working directory"))
    return "Failed to change working directory";
  return "";
}

bool is_ctest_crash_word(std::string_view word) {
  static const Names words{"SEGFAULT",  "ILLEGAL",       "INTERRUPT",
                           "NUMERICAL", "OTHER_FAULT",   "BAD_COMMAND",
                           "Bus error", "Child aborted", "Child killed"};
  return has(words, word) || word.starts_with("Subprocess ") || word.starts_with("Exit code 0x") ||
         (word.starts_with("SIG") && word == upper(word) && !contains(word, " "));
}

}  // namespace overrun
