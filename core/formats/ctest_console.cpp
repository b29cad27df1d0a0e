#include "base/input_limits.hpp"
#include "base/pattern.hpp"
#include "formats/ctest_invocations.hpp"
#include "formats/ctest_words.hpp"
#include "formats/readers.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace overrun {
namespace {

Status status_of(std::string_view verdict) {
  if (verdict.starts_with("Passed")) return Status::passed;
  if (verdict.starts_with("***Timeout")) return Status::timeout;
  if (verdict.starts_with("***Skipped") || verdict.starts_with("***Not Run"))
    return Status::skipped;
  return Status::failed;
}

std::string detail_of(const std::string& verdict) {
  static const Pattern words(R"(^(.*?)\s*(?:[\d.,]+ sec.*)?$)");
  std::string detail;
  words.find(verdict, &detail);
  return shortened(trim(replace_all(detail, "***", " ")), input_limits::quoted_name_bytes);
}

/// Of a run of ctest that was killed, more tests with one number may linger. They are forgotten.
constexpr std::size_t most_running_with_one_number = 64;

struct RunningTest {
  Run run;  // it has no name if the log begins after its start
  /// Another run of ctest has a test of this number running, so their lines cannot be told apart.
  bool shares_its_number = false;
  bool lacks_start_of_output = false;
};

class ConsoleReader {
 public:
  void read_line(std::string_view line) {
    static const Pattern project(R"(^\s*Test project \S)");
    if (read_numbered_line(line)) return;
    if (contains(line, "#") && read_result(line)) return;
    if (awaits_time_ && read_time(line)) return;
    if (contains(line, "Start") && read_start(line)) return;
    if (contains(line, "% tests passed") && read_summary(line)) return;
    if (contains(line, "Test project") && project.find(line)) {
      is_past_the_head_ = true;
      in_failure_output_ = false;
      in_list_of_failures_ = false;
    } else if (in_failure_output_) {
      if (!last_run_->output) last_run_->output.emplace();
      last_run_->output->append(line) += '\n';
    } else {
      read_other_line(trim(line));
    }
  }

  ParsedResults finish() {
    Names unfinished;
    for (const auto& [number, tests] : running_) {
      for (const auto& [run, shares_its_number, lacks_start] : tests) {
        // Alone, a line that starts with "Start" may be any program's.
        if (!run.test.empty() && (invocations_.is_any_open() || !run.command.empty()))
          unfinished.push_back(run.test);
      }
    }
    return invocations_.finish(unfinished);
  }

 private:
  bool read_start(std::string_view line) {
    static const Pattern start(R"(^\s*Start\s+(\d+): (.*\S))");
    std::string number;
    std::string name;
    if (!start.find(line, &number, &name)) return false;
    auto& tests = running_[number];
    std::erase_if(tests, [](const RunningTest& test) { return test.run.test.empty(); });
    if (tests.size() == most_running_with_one_number) tests.erase(tests.begin());
    tests.push_back({.run = {.test = name}});
    for (auto& test : tests) test.shares_its_number = tests.size() > 1;
    in_failure_output_ = false;
    reason_for_not_running_ = "";
    return true;
  }

  /// With -V, a running test's lines start with its number.
  bool read_numbered_line(std::string_view line) {
    const auto stripped = line.substr(std::min(line.find_first_not_of(' '), line.size()));
    constexpr std::size_t most_digits = 8;
    const auto colon = stripped.substr(0, most_digits + 1).find(':');
    if (colon == std::string_view::npos) return false;
    const auto number = stripped.substr(0, colon);
    const auto text = stripped.substr(colon + 1);
    if (!all_digits(number) || (!text.empty() && text.front() != ' ')) return false;
    auto running = running_.find(number);
    if (running == running_.end()) {
      if (is_past_the_head_ || in_failure_output_) return false;
      const RunningTest begun_earlier{.run = {.output = ""}, .lacks_start_of_output = true};
      running = running_.emplace(number, std::vector{begun_earlier}).first;
    }
    return read_line_of_test(running->second.back(), text.substr(text.empty() ? 0 : 1));
  }

  static bool read_line_of_test(RunningTest& test, std::string_view text) {
    auto& run = test.run;
    constexpr std::string_view command = "Test command: ";
    constexpr std::string_view limit = "Test timeout computed to be: ";
    const bool is_before_output = !run.output || test.lacks_start_of_output;
    if (is_before_output && text.starts_with(command)) {
      run.command = text.substr(command.size());
    } else if (is_before_output && text.starts_with(limit)) {
      constexpr double no_limit = 9e6;  // CTest prints about ten million for none
      const auto seconds = parse_seconds(text.substr(limit.size()));
      if (seconds && *seconds > 0 && *seconds < no_limit) run.limit = seconds;
      // What came before, the test's environment above all, is not output and is not kept.
      run.output.emplace();
      test.lacks_start_of_output = false;
    } else if (run.output) {
      run.output->append(text) += '\n';
    }
    // Without a command line, this is a failed test's own output, as from `srun -l`.
    return !run.command.empty() || run.output.has_value();
  }

  /// What is known of the test from before its result. `name` may be cut short there.
  Run take_running(const std::string& number, const std::string& name) {
    const auto running = running_.find(number);
    if (running == running_.end()) return {.test = name};
    auto& tests = running->second;
    auto found = std::ranges::find(tests, name, [](const auto& test) { return test.run.test; });
    if (found == tests.end()) {
      found = std::ranges::find_if(tests, [&](const RunningTest& test) {
        return test.run.test.starts_with(name) || name.starts_with(test.run.test);
      });
    }
    if (found == tests.end()) return {.test = name};
    auto test = std::move(*found);
    tests.erase(found);
    if (tests.empty()) running_.erase(running);

    if (test.run.test.empty()) test.run.test = name;
    if (test.shares_its_number) test.run.output.reset();
    if (test.lacks_start_of_output && !contains(test.run.output.value_or(""), "] Running "))
      test.run.output =
          "...[truncated at the start of the log]...\n" + test.run.output.value_or("");
    return std::move(test.run);
  }

  bool read_result(std::string_view line) {
    static const Pattern head(R"(^\s*(?:\d+/(\d{1,9})\s+)?(?:Test|MemCheck)\s+#(\d+): (.*))");
    static const Pattern result(
        R"(^(.*?)(?: \.*\s*|\.+)(Passed\s+[\d.,]+ sec.*|(?:[A-Z][\w ]*)?\*\*\*\w.*|Exit code 0x[0-9a-f]+)$)");
    // `--progress` leaves its status, which ends in the name, before a result.
    static const Pattern after_status(R"(.*\d+/\d+ Test +#\d+: (.+))");
    static const Pattern dotted(R"(^(.+?) \.{3,})");
    std::string total;
    std::string number;
    std::string rest;
    if (!head.find(line, &total, &number, &rest)) return false;
    std::string name;
    std::string verdict;
    if (!result.find(rest, &name, &verdict) || name.empty()) {
      if (!total.empty()) in_failure_output_ = false;
      return !total.empty();
    }
    if (std::string part; dotted.find(rest, &part)) name = part;
    if (std::string part; contains(name, "#") && after_status.find(name, &part)) name = part;

    auto run = take_running(number, name);
    run.status = status_of(verdict);
    if (run.status != Status::passed) run.detail = detail_of(verdict);
    if (run.detail == "Not Run" && !reason_for_not_running_.empty())
      run.detail = std::exchange(reason_for_not_running_, "");
    in_failure_output_ = run.status >= Status::failed && !run.output;
    std::optional<int> count;
    if (!total.empty()) count = std::stoi(total);
    last_run_ = &invocations_.add_result(number, count, std::move(run));
    awaits_time_ = !read_time(verdict);
    return true;
  }

  /// The time may stand on a later line than the verdict.
  bool read_time(std::string_view text) {
    static const Pattern time(R"((\d[\d.,]*) sec\s*$)");
    std::string seconds;
    if (!time.find(text, &seconds)) return false;
    if (last_run_->status != Status::skipped) last_run_->seconds = parse_seconds(seconds);
    awaits_time_ = false;
    return true;
  }

  bool read_summary(std::string_view line) {
    static const Pattern summary(
        R"(^\s*\d+% tests passed(?:, (\d{1,9}) tests? failed)?(?: out of (\d{1,9}))?)");
    std::string failures;
    std::string tests;
    if (!summary.find(line, &failures, &tests)) return false;
    invocations_.add_summary(std::stoi("0" + tests), std::stoi("0" + failures));
    is_past_the_head_ = true;
    in_failure_output_ = false;
    awaits_time_ = false;
    return true;
  }

  bool read_listed_failure(std::string_view line) {
    static const Pattern listed(R"(^(\d+) - (.+) \(([A-Z][\w ]*)\)(?:\s.*)?$)");
    std::string number;
    Run run{.status = Status::failed};
    if (!listed.find(line, &number, &run.test, &run.detail)) return false;
    if (run.detail == "Timeout") run.status = Status::timeout;
    if (run.detail == "Not Run") run.status = Status::skipped;
    invocations_.add_listed_failure(number, std::move(run));
    return true;
  }

  void read_other_line(std::string_view line) {
    constexpr std::string_view site_label = "Site: ";
    constexpr std::string_view build_label = "Build name: ";
    if (in_list_of_failures_ && read_listed_failure(line)) return;
    in_list_of_failures_ = line == "The following tests FAILED:";
    if (line.starts_with(site_label)) invocations_.site = line.substr(site_label.size());
    if (line.starts_with(build_label)) invocations_.build = line.substr(build_label.size());
    if (invocations_.build == "(empty)") invocations_.build.clear();
    if (const auto reason = reason_for_not_running(line); !reason.empty())
      reason_for_not_running_ = reason;
  }

  CtestInvocations invocations_;
  std::map<std::string, std::vector<RunningTest>, std::less<>> running_;  // by the test's number
  Run* last_run_ = nullptr;
  std::string_view reason_for_not_running_;
  bool is_past_the_head_ = false;   // no test can have started before the log does
  bool in_failure_output_ = false;  // --output-on-failure: the last run's output follows
  bool in_list_of_failures_ = false;
  bool awaits_time_ = false;
};

}  // namespace

MaybeResults read_ctest_console(std::string_view text) {
  if (!contains(text, " #") && !contains(text, "Test command: ") &&
      !contains(text, "% tests passed") && !contains(text, "The following tests FAILED:"))
    return std::nullopt;
  ConsoleReader reader;
  while (!text.empty()) reader.read_line(take_line(text));
  auto results = reader.finish();
  if (results.submissions.empty() && results.warnings.empty()) return std::nullopt;
  return results;
}

}  // namespace overrun
