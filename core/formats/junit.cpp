#include "base/error.hpp"
#include "base/input_limits.hpp"
#include "formats/junit_words.hpp"
#include "formats/readers.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace overrun {
namespace {

std::string text_of(const pugi::xml_node& node) {
  std::string text;
  for (const auto& piece : node.children()) text += piece.value();
  return text;
}

std::string_view attribute_of(const pugi::xml_node& node, const char* name) {
  return trim(node.attribute(name).value());
}

std::int64_t count_in(const pugi::xml_node& node, const char* name) {
  return std::max(node.attribute(name).as_int(), 0);
}

/// Catch2 and doctest give their number as `tests`.
bool counts_assertions(const pugi::xml_node& suite) {
  return attribute_of(suite, "hostname") == "tbd" || suite.attribute("doctest_version");
}

Status status_in_attributes(const pugi::xml_node& testcase) {
  static const Names skipped =
      split("notrun not_run not-run disabled skip skipped suppressed ignored pending", " ");
  static const Names failed =
      split("fail failed failure error errored broken crash crashed aborted", " ");
  static const Names timed_out = split("timeout timedout timed_out timed-out", " ");
  auto status = Status::passed;
  if (count_in(testcase, "failures") + count_in(testcase, "errors") > 0) status = Status::failed;
  for (const auto* name : {"status", "result", "outcome"}) {
    const auto word = replace_all(lower(attribute_of(testcase, name)), " ", "");
    if (has(skipped, word)) status = std::max(status, Status::skipped);
    if (has(failed, word)) status = std::max(status, Status::failed);
    if (has(timed_out, word)) status = Status::timeout;
  }
  return status;
}

void read_failure_element(Run& run, const pugi::xml_node& failure) {
  read_junit_failure(run, attribute_of(failure, "message"), attribute_of(failure, "type"),
                     text_of(failure));
}

class JunitReader {
 public:
  explicit JunitReader(const pugi::xml_node& root)
      : from_gtest_(attribute_of(root, "name") == "AllTests") {
    read_suite(root, 0);
  }

  MaybeResults finish(const pugi::xml_node& root) {
    if (submission_.runs.empty() && other_failures_.empty()) {
      if (stated_failures_ == 0) return std::nullopt;
      return ParsedResults{.warnings = {totals_warning(stated_tests_, stated_failures_, 0, 0)}};
    }
    tell_namesakes_apart();
    auto timestamp = root.attribute("timestamp");
    if (!timestamp) timestamp = root.child("testsuite").attribute("timestamp");
    submission_.started = parse_instant(timestamp.value()).value_or(Instant{});
    const auto first = root.child("testcase");
    const bool from_ctest = first.attribute("status") &&
                            attribute_of(first, "name") == attribute_of(first, "classname");
    if (from_ctest) {
      if (const auto name = attribute_of(root, "name"); name != "(empty)") submission_.build = name;
      submission_.site = root.attribute("hostname").value();
    }
    if (from_gtest_) add_runs_as_cases(submission_, types_);
    std::ranges::move(other_failures_, std::back_inserter(submission_.runs));
    auto results = results_of(std::move(submission_));
    if (!counts_assertions_) stated_tests_ = std::max(stated_tests_, count_in(root, "tests"));
    check_totals(results, stated_tests_, std::max(stated_failures_, count_in(root, "failures")));
    return results;
  }

 private:
  /// Suites nest, so this takes every testcase at any depth.
  void read_suite(const pugi::xml_node& suite, int depth) {
    if (depth > input_limits::nesting)
      throw PastLimit("nests deeper than the limit of {} levels", input_limits::nesting);
    std::vector<pugi::xml_node> cases;
    const bool is_suite = std::string_view(suite.name()).starts_with("testsuite");
    if (is_suite) read_failures_of_suite(suite);
    for (const auto& child : suite.children()) {
      if (std::string_view(child.name()) == "testcase") {
        cases.push_back(child);
      } else {
        read_suite(child, depth + 1);
      }
    }
    const auto first_run = submission_.runs.size();
    for (const auto& testcase : cases) read_testcase(testcase);
    // Bazel gives the log of a program that it ran as one test to the suite.
    if (cases.size() == 1 && submission_.runs.size() > first_run && !cases[0].child("system-out")) {
      auto& output = submission_.runs.back().output;
      if (const auto log = text_of(suite.child("system-out")); !trim(log).empty())
        output = log + "\n" + output.value_or("");
    }
    suite_of_run_.resize(first_run);
    suite_of_run_.resize(submission_.runs.size(), attribute_of(suite, "name"));
    mark_earlier_attempts(suite, first_run);
    if (is_suite && !suite.child("testsuite")) add_stated_totals(suite);
  }

  /// As in its set-up. It counts as a failed test of the suite's name.
  void read_failures_of_suite(const pugi::xml_node& suite) {
    Run run{.test = junit_test_name("", attribute_of(suite, "name"))};
    for (const auto* tag : {"error", "failure"}) {
      for (const auto& failure : suite.children(tag)) read_failure_element(run, failure);
    }
    if (run.status == Status::passed) return;
    (from_gtest_ ? other_failures_ : submission_.runs).push_back(std::move(run));
  }

  void add_stated_totals(const pugi::xml_node& suite) {
    counts_assertions_ |= counts_assertions(suite);
    if (!counts_assertions_) stated_tests_ += count_in(suite, "tests");
    stated_failures_ += count_in(suite, "failures") + count_in(suite, "errors");
  }

  void read_testcase(const pugi::xml_node& testcase) {
    // gtest lists its cases in this form too.
    if (from_gtest_ && !testcase.attribute("status") && !testcase.attribute("time")) return;
    auto run = run_of(testcase);
    if (from_gtest_ && attribute_of(testcase, "name").empty()) {
      if (run.status >= Status::failed)
        other_failures_.push_back(failure_outside_cases(attribute_of(testcase.parent(), "name"),
                                                        run.output.value_or("")));
      return;
    }
    // pytest repeats a failed case for an error in its teardown.
    const auto error = testcase.child("error");
    if (attribute_of(error, "message").starts_with("failed on teardown") &&
        !submission_.runs.empty() && submission_.runs.back().test == run.test &&
        submission_.runs.back().status >= Status::failed)
      return read_failure_element(submission_.runs.back(), error);
    for (const auto& child : testcase.children()) {
      if (from_gtest_ ||
          !has({"flakyFailure", "flakyError", "rerunFailure", "rerunError"}, child.name()))
        continue;
      Run attempt{
          .test = run.test, .seconds = parse_seconds(attribute_of(child, "time")), .retried = true};
      read_failure_element(attempt, child);
      submission_.runs.push_back(std::move(attempt));
    }
    submission_.runs.push_back(std::move(run));
    types_.emplace_back(testcase.attribute("type_param").value());
  }

  Run run_of(const pugi::xml_node& testcase) {
    Run run{.test = junit_test_name(attribute_of(testcase, "classname"),
                                    attribute_of(testcase, "name")),
            .status = status_in_attributes(testcase),
            .seconds = parse_seconds(attribute_of(testcase, "time"))};
    bool may_fail = false;
    for (const auto& child : testcase.children()) {
      const std::string_view tag = child.name();
      if (tag == "system-out" || tag == "system-err") {
        const auto output = junit_output(text_of(child), outputs_);
        if (!output.empty() && !run.output) run.output.emplace();
        if (!output.empty()) *run.output += output;
      } else if (tag == "failure" || tag == "error") {
        read_failure_element(run, child);
      } else if (tag == "skipped") {
        const auto message = attribute_of(child, "message");
        run.status = std::max(run.status, Status::skipped);
        run.detail = shortened(one_line(message), input_limits::quoted_name_bytes);
        may_fail = contains(message, "!mayfail") || contains(message, "!shouldfail");
      }
    }
    if (may_fail) run.status = Status::skipped;
    const auto labels =
        testcase.child("properties").find_child_by_attribute("name", "cmake_labels");
    run.labels = replace_all(labels.attribute("value").value(), ";", ", ");
    if (run.status == Status::skipped) run.seconds.reset();
    return run;
  }

  /// A repeated name is another attempt if the suite counts it once. Other writers repeat a name
  /// for different tests, and count each.
  void mark_earlier_attempts(const pugi::xml_node& suite, std::size_t first_run) {
    auto& runs = submission_.runs;
    std::set<std::string_view> names;
    std::vector<Run*> repeated;
    for (auto i = runs.size(); i-- > first_run;) {
      if (!runs[i].retried && !names.insert(runs[i].test).second) repeated.push_back(&runs[i]);
    }
    const bool from_pytest = attribute_of(suite, "name") == "pytest";  // its names are unique
    const bool counts_once =
        !counts_assertions(suite) && count_in(suite, "tests") == std::ssize(names);
    if (from_gtest_ || !(from_pytest || counts_once)) return;
    for (auto* attempt : repeated) {
      attempt->retried = true;
      // pytest says nothing of why it tried again.
      if (attempt->status == Status::passed) attempt->status = Status::failed;
    }
  }

  /// Where suites have cases of one name, the suite becomes part of it.
  void tell_namesakes_apart() {
    auto& runs = submission_.runs;
    suite_of_run_.resize(runs.size());
    std::map<std::string, std::set<std::string_view>> suites;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (!suite_of_run_[i].empty()) suites[runs[i].test].insert(suite_of_run_[i]);
    }
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (suites[runs[i].test].size() > 1 && !suite_of_run_[i].empty())
        runs[i].test.insert(0, std::string(suite_of_run_[i]) + "/");
    }
  }

  bool from_gtest_;
  std::vector<std::string_view> suite_of_run_;
  Submission submission_;
  Names types_;  // of gtest's cases
  std::vector<Run> other_failures_;
  OutputInflater outputs_;
  std::int64_t stated_tests_ = 0;
  std::int64_t stated_failures_ = 0;
  bool counts_assertions_ = false;
};

}  // namespace

MaybeResults read_junit(const pugi::xml_node& root) {
  const std::string_view tag = root.name();
  if (tag != "testsuites" && tag != "testsuite") return std::nullopt;
  return JunitReader(root).finish(root);
}

}  // namespace overrun
