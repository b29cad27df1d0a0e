#include "frameworks/teuchos/teuchos_log.hpp"

#include "base/pattern.hpp"
#include "frameworks/frameworks.hpp"

namespace overrun {

// A case is `3. Group_Name_UnitTest ... [Passed] (0.01 sec)`. If it prints anything, the verdict
// stands on a later line.
CaseLog read_teuchos_log(std::string_view output) {
  CaseLog log;
  if (!contains(output, "_UnitTest")) return log;
  static const Pattern start(R"((?:^|\s)\d+\. (\w{1,1000}_UnitTest) \.\.\.)");
  static const Pattern verdict(R"(\[(Passed|FAILED)\]\s*(?:\(([^ )]+) sec\))?)");
  bool open = false;
  while (!output.empty()) {
    const auto line = take_line(output);
    if (std::string name; start.find(line, &name)) {
      log.framework = Framework::teuchos;
      if (log.cases.empty() || log.cases.back().name != name) {
        log.cases.push_back({name, CaseStatus::interrupted});
        open = true;
      }
    }
    if (std::string word, seconds; open && verdict.find(line, &word, &seconds)) {
      log.cases.back().status = word == "Passed" ? CaseStatus::passed : CaseStatus::failed;
      log.cases.back().seconds = parse_seconds(seconds);
      open = false;
    }
    if (open && is_truncated(line)) {
      log.cases.pop_back();
      open = false;
    }
  }
  return log;
}

}  // namespace overrun
