#include "base/pattern.hpp"
#include "formats/readers.hpp"

#include <utility>

namespace overrun {

// CMSSW's unit test logs: `===== Test "x" ====`, the output, `---> test x had ERRORS`,
// `TestTime:9`.
MaybeResults read_scram_log(std::string_view text) {
  if (!contains(text, "---> test ")) return std::nullopt;
  static const Pattern verdict(R"(^---> test (\S+) (had ERRORS|succeeded))");
  constexpr std::string_view time_label = "TestTime:";
  Submission submission;
  submission.extent = Extent::by_outcome;  // a pull request's comment quotes only the failures
  std::optional<std::string> output;
  while (!text.empty()) {
    const auto whole = take_line(text);
    const auto line = trim(whole);
    std::string name;
    std::string outcome;
    if (line.starts_with("===== Test \"")) {
      output.emplace();
      submission.extent = Extent::complete;
    } else if (line.starts_with("--->") && verdict.find(line, &name, &outcome)) {
      Run run{.test = name};
      if (outcome != "succeeded") run.status = Status::failed;
      // These logs have no mark for a timeout, only a trace of the signal.
      if (run.status == Status::failed && output &&
          contains(*output, "external termination request")) {
        run.detail = "Suspected timeout: terminated from outside";
      }
      run.output = std::exchange(output, std::nullopt);
      submission.runs.push_back(std::move(run));
    } else if (line.starts_with(time_label) && !submission.runs.empty() && !output) {
      submission.runs.back().seconds = parse_seconds(line.substr(time_label.size()));
    } else if (output) {
      output->append(whole) += '\n';
    }
  }
  if (submission.runs.empty()) return std::nullopt;
  return results_of(std::move(submission));
}

}  // namespace overrun
