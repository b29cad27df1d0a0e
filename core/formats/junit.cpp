#include "base/error.hpp"
#include "base/input_limits.hpp"
#include "formats/junit_words.hpp"
#include "formats/readers.hpp"

#include <pugixml.hpp>

namespace overrun {
namespace {

std::string text_of(const pugi::xml_node& node) {
  std::string text;
  for (const auto& piece : node.children()) text += piece.value();
  return text;
}

Run run_of_testcase(const pugi::xml_node& testcase, OutputInflater& outputs) {
  const auto attribute = [&](const char* name) { return trim(testcase.attribute(name).value()); };
  Run run{.test = junit_test_name(attribute("classname"), attribute("name"))};
  run.seconds = parse_seconds(attribute("time"));
  const auto status = lower(attribute("status"));
  const auto result = lower(attribute("result"));
  if (status == "fail") run.status = Status::failed;
  if (status == "notrun" || status == "disabled" || status == "skipped" || result == "skipped" ||
      result == "suppressed") {
    run.status = Status::skipped;
  }
  std::string output;
  for (const auto& child : testcase.children()) {
    const std::string_view tag = child.name();
    const std::string_view message = child.attribute("message").value();
    if (tag == "system-out" || tag == "system-err") {
      output += junit_output(text_of(child), outputs);
    } else if (tag == "failure" || tag == "error") {
      const bool timeout =
          is_junit_timeout(message) || is_junit_timeout(child.attribute("type").value());
      run.status = std::max(run.status, timeout ? Status::timeout : Status::failed);
      auto text = text_of(child);
      if (text.empty()) text = message;
      if (!text.empty()) output += text + "\n";
    } else if (tag == "skipped") {
      run.status = std::max(run.status, Status::skipped);
      run.detail = shortened(one_line(message), input_limits::quoted_name_bytes);
    }
  }
  if (!output.empty()) run.output = std::move(output);
  const auto labels = testcase.child("properties").find_child_by_attribute("name", "cmake_labels");
  run.labels = replace_all(labels.attribute("value").value(), ";", ", ");
  if (run.status == Status::skipped) run.seconds.reset();
  return run;
}

/// Header counts are unreliable and suites nest, so this takes every testcase at any depth.
void collect_testcases(const pugi::xml_node& node, int depth, std::vector<pugi::xml_node>& cases) {
  if (depth > input_limits::nesting)
    throw PastLimit("nests deeper than the limit of {} levels", input_limits::nesting);
  // An error of a suite as a whole, as in its set-up, counts as a failed test of its name.
  if (std::string_view(node.name()) == "testsuite" && node.child("error")) cases.push_back(node);
  for (const auto& child : node.children()) {
    if (std::string_view(child.name()) == "testcase") {
      cases.push_back(child);
    } else {
      collect_testcases(child, depth + 1, cases);
    }
  }
}

}  // namespace

MaybeResults read_junit(const pugi::xml_node& root) {
  const std::string_view tag = root.name();
  if (tag != "testsuites" && tag != "testsuite") return std::nullopt;
  std::vector<pugi::xml_node> cases;
  collect_testcases(root, 0, cases);
  const std::string name = root.attribute("name").value();
  const bool from_gtest = name == "AllTests";
  const bool from_ctest = tag == "testsuite" && !cases.empty() &&
                          !cases[0].attribute("status").empty() &&
                          std::string_view(cases[0].attribute("name").value()) ==
                              cases[0].attribute("classname").value();
  Submission submission;
  OutputInflater outputs;
  Names types;
  for (const auto& testcase : cases) {
    // gtest writes nameless entries for set-up failures, and entries without a status for a
    // listing.
    if (from_gtest && (*testcase.attribute("name").value() == '\0' ||
                       (!testcase.attribute("status") && !testcase.attribute("time")))) {
      continue;
    }
    submission.runs.push_back(run_of_testcase(testcase, outputs));
    types.emplace_back(testcase.attribute("type_param").value());
  }
  if (submission.runs.empty()) return std::nullopt;
  auto timestamp = root.attribute("timestamp");
  if (!timestamp) timestamp = root.child("testsuite").attribute("timestamp");
  submission.started = parse_instant(timestamp.value()).value_or(Instant{});
  if (from_ctest) {
    if (name != "(empty)") submission.build = name;
    submission.site = root.attribute("hostname").value();
  }
  if (from_gtest) add_runs_as_cases(submission, types);
  return results_of(std::move(submission));
}

}  // namespace overrun
