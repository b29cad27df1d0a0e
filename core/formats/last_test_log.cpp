#include "base/error.hpp"
#include "base/input_limits.hpp"
#include "base/pattern.hpp"
#include "formats/ctest_words.hpp"
#include "formats/readers.hpp"

#include <map>
#include <utility>

namespace overrun {
namespace {

/// Reads a block from the line after `2/8 Test: name` to its verdict. Empty if it is cut off.
std::optional<Run> read_block(std::string name, std::string_view& text) {
  Run run{.test = std::move(name)};
  while (!text.empty()) {
    const auto line = trim(take_line(text));
    constexpr std::string_view command_label = "Command:";
    if (line.starts_with(command_label)) run.command = trim(line.substr(command_label.size()));
    if (line == "Output:") break;
  }
  take_line(text);  // the rule below the heading
  const auto end = text.find("<end of output>");
  if (end == std::string_view::npos) return std::nullopt;
  run.output = text.substr(0, end);
  text.remove_prefix(end);

  static const Pattern time(R"(^Test time =\s*(\S+) sec)");
  while (!text.empty()) {
    const auto line = trim(take_line(text));
    if (std::string seconds; time.find(line, &seconds)) run.seconds = parse_seconds(seconds);
    const bool has_reason = line == "Test Pass Reason:" || line == "Test Fail Reason:";
    if (!has_reason && line != "Test Passed." && line != "Test Failed.") continue;
    if (has_reason) run.detail = shortened(trim(take_line(text)), input_limits::quoted_name_bytes);
    if (line.starts_with("Test Fail")) run.status = Status::failed;
    // CTest writes "Test Passed." for tests that it never started.
    if (run.command.empty() || run.command == "\"\"" ||
        run.detail.starts_with("Skip regular expression")) {
      run = {.test = run.test,
             .status = Status::skipped,
             .detail = std::string(reason_for_not_running(trim(*run.output))),
             .output = run.output};
    }
    return run;
  }
  return std::nullopt;
}

}  // namespace

MaybeResults read_last_test_log(std::string_view text) {
  if (!trim(text).starts_with("Start testing:")) return std::nullopt;
  static const Pattern heading(R"(^(\d+)/\d+ Test: (.*\S))");
  Submission submission;
  std::map<std::string, std::size_t> latest_attempt;
  bool ended = false;
  while (!text.empty()) {
    const auto line = take_line(text);
    ended |= line.starts_with("End testing:");
    std::string number;
    std::string name;
    if (!heading.find(line, &number, &name)) continue;
    auto run = read_block(name, text);
    if (!run)
      throw Error("is a LastTest.log that is cut off inside test {}",
                  shortened(name, input_limits::quoted_name_bytes));
    if (const auto earlier = latest_attempt.find(number); earlier != latest_attempt.end())
      submission.runs[earlier->second].retried = true;
    latest_attempt[number] = submission.runs.size();
    submission.runs.push_back(std::move(*run));
  }
  if (submission.runs.empty()) return std::nullopt;
  if (!ended) submission.extent = Extent::some;
  return results_of(std::move(submission));
}

}  // namespace overrun
