#include "frameworks/doctest/doctest_log.hpp"

#include "base/pattern.hpp"
#include "frameworks/filter_text.hpp"
#include "frameworks/xml_tags.hpp"

namespace overrun {
namespace {

CaseLog read_doctest_xml(std::string_view output) {
  CaseLog log{.framework = Framework::doctest};
  bool is_open = false;
  while (const auto tag = take_tag(output)) {
    if (tag->name == "TestCase") {
      auto name = tag->attribute("name");
      is_open = !tag->is_empty && is_case_name(name);
      if (is_open) log.cases.push_back({std::move(name), CaseStatus::interrupted});
    } else if (tag->name == "OverallResultsAsserts" && is_open) {
      const bool failed =
          tag->attribute("test_case_success") == "false" ||
          (tag->attribute("test_case_success").empty() && tag->attribute("failures") != "0");
      log.cases.back().status = failed ? CaseStatus::failed : CaseStatus::passed;
      log.cases.back().seconds = parse_seconds(tag->attribute("duration"));
      is_open = false;
    } else if (tag->name == "/doctest") {
      log.announced = static_cast<int>(log.cases.size());
    }
  }
  return log;
}

CaseLog read_doctest_console(std::string_view output) {
  static const Pattern duration(R"((\d+\.\d{6}) s: (.+))");
  static const Pattern error(R"(:\d*\)?:? (?:FATAL )?ERROR: )");
  static const Pattern summary(R"(^\[doctest\] test cases: +(\d{1,7}) \|)");
  CaseLog log{.framework = Framework::doctest};
  bool has_failed = false;
  while (!output.empty()) {
    const auto line = take_line(output);
    std::string seconds;
    if (std::string name; duration.find(line, &seconds, &name)) {
      if (!is_case_name(name)) continue;
      log.cases.push_back(
          {name, has_failed ? CaseStatus::failed : CaseStatus::passed, parse_seconds(seconds)});
      has_failed = false;
    } else if (int count = 0; summary.find(line, &count)) {
      log.announced = count;
    } else if (error.find(line)) {
      has_failed = true;
    }
  }
  // It buffers its console, so a kill may tear the last line.
  if (!log.announced && !log.cases.empty()) log.cases.pop_back();
  return log;
}

}  // namespace

std::optional<CaseLog> read_doctest_log(std::string_view output) {
  if (contains(output, "<doctest binary=")) return read_doctest_xml(output);
  if (contains(output, "[doctest] ")) return read_doctest_console(output);
  return std::nullopt;
}

}  // namespace overrun
