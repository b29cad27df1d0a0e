#include "base/input_limits.hpp"
#include "base/pattern.hpp"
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

class ConsoleReader {
 public:
  void read_line(std::string_view line) {
    static const Pattern project(R"(^\s*Test project \S)");
    static const Pattern start(R"(^\s*Start\s+(\d+): (.*\S))");
    static const Pattern summary(R"(^\s*\d+% tests passed)");
    std::string number;
    if (read_numbered_line(line)) return;
    if (contains(line, "#") && read_result(line)) return;
    if (awaits_time_ && read_time(line)) return;
    if (std::string name; contains(line, "Start") && start.find(line, &number, &name)) {
      running_[number] = {.test = name};
      in_failure_output_ = false;
    } else if (contains(line, "Test project") && project.find(line)) {
      end_invocation();
    } else if (contains(line, "% tests passed") && summary.find(line)) {
      saw_summary_ = true;
      in_failure_output_ = false;
    } else if (in_failure_output_) {
      auto& output = current_.runs.back().output;
      if (!output) output.emplace();
      output->append(line) += '\n';
    } else {
      read_dashboard_line(trim(line));
    }
  }

  ParsedResults finish() {
    end_invocation();
    return std::move(results_);
  }

 private:
  /// With -V, a running test's lines start with its number.
  bool read_numbered_line(std::string_view line) {
    const auto stripped = line.substr(std::min(line.find_first_not_of(' '), line.size()));
    constexpr std::size_t most_digits = 8;
    const auto colon = stripped.substr(0, most_digits + 1).find(':');
    if (colon == std::string_view::npos) return false;
    const auto running = running_.find(stripped.substr(0, colon));
    if (running == running_.end()) return false;
    auto& run = running->second;
    const auto text = stripped.substr(std::min(colon + 2, stripped.size()));
    constexpr std::string_view command = "Test command: ";
    constexpr std::string_view limit = "Test timeout computed to be: ";
    if (run.output) {
      run.output->append(text) += '\n';
    } else if (text.starts_with(command)) {
      run.command = text.substr(command.size());
    } else if (text.starts_with(limit)) {
      constexpr double no_limit = 9e6;  // CTest prints about ten million for none
      const auto seconds = parse_seconds(text.substr(limit.size()));
      if (seconds && *seconds > 0 && *seconds < no_limit) run.limit = seconds;
      // What came before, the test's environment above all, is not output and is not kept.
      run.output.emplace();
    }
    // Without a command line, this is a failed test's own output, as from `srun -l`.
    return !run.command.empty() || run.output.has_value();
  }

  bool read_result(std::string_view line) {
    static const Pattern result(
        R"(^\s*(?:\d+/\d+\s+)?(?:Test|MemCheck)\s+#(\d+): (.*?) \.*\s*(Passed\s+[\d.,]+ sec.*|(?:[A-Z][\w ]*)?\*\*\*\w.*|Exit code 0x[0-9a-f]+)$)");
    static const Pattern dotted(R"(^(.+?) \.{3,})");
    std::string number;
    std::string name;
    std::string verdict;
    if (!result.find(line, &number, &name, &verdict) || name.empty()) return false;
    Run run{.test = name};
    const auto running = running_.find(number);
    if (running != running_.end()) {
      run = std::move(running->second);
      running_.erase(running);
    } else if (dotted.find(line.substr(line.find(": ") + 2), &name)) {
      run.test = name;
    }
    run.status = status_of(verdict);
    in_failure_output_ = run.status >= Status::failed && !run.output;
    if (const auto earlier = latest_attempt_.find(number); earlier != latest_attempt_.end())
      current_.runs[earlier->second].retried = true;
    latest_attempt_[number] = current_.runs.size();
    current_.runs.push_back(std::move(run));
    awaits_time_ = !read_time(verdict);
    static const Pattern words(R"(^(.*?)\s*(?:[\d.,]+ sec.*)?$)");
    if (std::string detail;
        current_.runs.back().status != Status::passed && words.find(verdict, &detail)) {
      current_.runs.back().detail =
          shortened(trim(replace_all(detail, "***", " ")), input_limits::quoted_name_bytes);
    }
    return true;
  }

  /// The time may stand on a later line than the verdict.
  bool read_time(std::string_view text) {
    static const Pattern time(R"((\d[\d.,]*) sec\s*$)");
    std::string seconds;
    if (!time.find(text, &seconds)) return false;
    auto& run = current_.runs.back();
    if (run.status != Status::skipped) run.seconds = parse_seconds(seconds);
    awaits_time_ = false;
    return true;
  }

  void read_dashboard_line(std::string_view line) {
    constexpr std::string_view site_label = "Site: ";
    constexpr std::string_view build_label = "Build name: ";
    if (line.starts_with(site_label)) site_ = line.substr(site_label.size());
    if (line.starts_with(build_label)) build_ = line.substr(build_label.size());
    if (build_ == "(empty)") build_.clear();
  }

  void end_invocation() {
    const auto is_verbose = [](const auto& entry) { return !entry.second.command.empty(); };
    if (!current_.runs.empty() || std::ranges::any_of(running_, is_verbose)) {
      if (!saw_summary_) current_.extent = Extent::some;
      Names unfinished;
      for (const auto& [number, run] : running_) unfinished.push_back(run.test);
      if (!unfinished.empty())
        current_.note = "Still running when the log ended: " + join(unfinished, ", ");
      current_.site = site_;
      current_.build = build_;
      results_.submissions.push_back(std::exchange(current_, {}));
    }
    running_.clear();
    latest_attempt_.clear();
    saw_summary_ = false;
    in_failure_output_ = false;
    awaits_time_ = false;
  }

  ParsedResults results_;
  Submission current_;
  std::map<std::string, Run, std::less<>> running_;    // by the test's number
  std::map<std::string, std::size_t> latest_attempt_;  // likewise; a place in `current_.runs`
  std::string site_;
  std::string build_;
  bool saw_summary_ = false;
  bool in_failure_output_ = false;  // --output-on-failure: the last run's output follows
  bool awaits_time_ = false;
};

}  // namespace

MaybeResults read_ctest_console(std::string_view text) {
  if (!contains(text, " #") && !contains(text, "Test command: ")) return std::nullopt;
  ConsoleReader reader;
  while (!text.empty()) reader.read_line(take_line(text));
  auto results = reader.finish();
  if (results.submissions.empty()) return std::nullopt;
  return results;
}

}  // namespace overrun
