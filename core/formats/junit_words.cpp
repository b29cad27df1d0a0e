#include "formats/junit_words.hpp"

#include "base/base64.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "formats/ctest_words.hpp"

namespace overrun {
namespace {

/// Whether a failure's message or type is one that a runner gives a timeout. The mere word in an
/// assertion is no evidence.
bool is_junit_timeout(std::string_view message) {
  static const Pattern timeout(
      R"((?i)^(?:test )?(?:timeout|timed out)\.?$|)"                  // CTest, nextest
      R"(^(?:failed on \w+ with ")?(?:Failed: )?Timeout \(?>|)"       // pytest
      R"(^execution timeout$|)"                                       // Boost.Test
      R"(^exited with error code 142$|)"                              // Bazel, by SIGALRM
      R"(^Test case exceeded time limit|)"                            // doctest
      R"(^Test did not finish before configured timeout|)"            // Meson
      R"(^Reached timeout of \d|)"                                    // lit
      R"(^Test (?:function timed out|timeout expired)|)"              // Qt Test, Check
      R"(^(?:panic: )?test timed out after \d|)"                      // Go, JUnit 4
      R"(^\w+\([\w, ]*\) timed out after \d|)"                        // JUnit 5
      R"(^[\w.]*\.(?:TestTimedOut|ThreadTimeout)Exception\b|)"        // JUnit 4, TestNG
      R"(^(?:Error: )?(?:thrown: ")?Exceeded timeout of \d|)"         // Jest
      R"(^(?:Error: )?(?:Test )?timeout (?:of )?\d[\w ]* exceeded|)"  // Mocha, Playwright, Robot
      R"(^Test exceeded Timeout value)");                             // NUnit
  message = trim(message);
  return timeout.find(trim(take_line(message)));
}

}  // namespace

std::string junit_test_name(std::string_view class_name, std::string_view name) {
  name = trim(name);
  // The xunit plugin files CTest's tests under their folder.
  const bool class_adds_nothing =
      class_name.empty() || class_name == name || class_name.starts_with("projectroot");
  if (class_adds_nothing && name.empty()) return "(unnamed)";
  if (class_adds_nothing) return std::string(name);
  if (name.empty()) return std::string(class_name);
  return fmt::format("{}.{}", class_name, name);
}

void read_junit_failure(Run& run, std::string_view message, std::string_view type,
                        std::string_view text) {
  // A failure's text is often a stack trace, so it tells only for want of a message.
  const bool timed_out =
      is_junit_timeout(message) || is_junit_timeout(type) ||
      (trim(message).empty() &&
       (is_junit_timeout(text) || contains(text, "\nTimeout: Reached timeout of ")));
  run.status = std::max(run.status, timed_out ? Status::timeout : Status::failed);
  if (is_ctest_crash_word(message))
    run.detail = shortened(one_line(message), input_limits::quoted_name_bytes);
  if (trim(text).empty()) text = message;
  if (text.empty()) return;
  if (!run.output) run.output.emplace();
  run.output->append(text) += '\n';
}

std::string junit_output(std::string text, OutputInflater& outputs) {
  constexpr std::string_view zlib_header_in_base64 = "eJ";
  if (!trim(text).starts_with(zlib_header_in_base64)) return text;
  const auto bytes = decode_base64(text);
  if (!bytes) return text;
  try {
    return outputs.inflate(*bytes);
  } catch (const PastLimit&) {
    throw;
  } catch (const Error&) {
    return text;  // it only looked compressed
  }
}

}  // namespace overrun
