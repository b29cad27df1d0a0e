#include "frameworks/boost_test/boost_log.hpp"

#include "base/input_limits.hpp"
#include "base/pattern.hpp"
#include "frameworks/filter_text.hpp"
#include "frameworks/xml_tags.hpp"

#include <map>

namespace overrun {
namespace {

/// Follows the suites and cases that a log enters and leaves.
class BoostCases {
 public:
  void enter_suite(const std::string& name) {
    suite_starts_.push_back(path_.size());
    path_ += name + "/";
  }
  void leave_suite() {
    if (suite_starts_.empty()) return;
    path_.resize(suite_starts_.back());
    suite_starts_.pop_back();
  }

  void enter_case(const std::string& name) {
    is_open_ = !name.empty() && is_case_name(path_ + name);
    has_failed_ = false;
    if (is_open_) log.cases.push_back({path_ + name, CaseStatus::interrupted});
  }
  void fail() { has_failed_ = true; }
  void leave_case(std::optional<double> seconds) {
    if (!is_open_) return;
    log.cases.back().status = has_failed_ ? CaseStatus::failed : CaseStatus::passed;
    log.cases.back().seconds = seconds;
    is_open_ = false;
  }
  void skip_case(const std::string& name) {
    enter_case(name);
    if (is_open_) log.cases.back().status = CaseStatus::skipped;
    is_open_ = false;
  }

  CaseLog log{.framework = Framework::boost_test};

 private:
  std::string path_;
  std::vector<std::size_t> suite_starts_;
  bool is_open_ = false;
  bool has_failed_ = false;
};

std::optional<double> boost_seconds(std::string_view number, std::string_view unit) {
  const auto amount = parse_integer(number);
  if (!amount) return std::nullopt;
  const double seconds = static_cast<double>(*amount) / (unit == "ms" ? 1e3 : 1e6);
  if (seconds < 0 || seconds > input_limits::seconds) return std::nullopt;
  return seconds;
}

CaseLog read_boost_xml(std::string_view output) {
  BoostCases cases;
  bool is_in_module = false;
  std::optional<double> seconds;
  while (const auto tag = take_tag(output)) {
    if (tag->name == "TestSuite" && !tag->is_empty) {
      if (is_in_module) cases.enter_suite(tag->attribute("name"));
      is_in_module = true;
    } else if (tag->name == "/TestSuite") {
      cases.leave_suite();
    } else if (tag->name == "TestCase" && !tag->is_empty) {
      cases.enter_case(tag->attribute("name"));
      seconds.reset();
    } else if (tag->name == "TestCase" && tag->attribute("reason") != "disabled") {
      cases.skip_case(tag->attribute("name"));
    } else if (tag->name == "Error" || tag->name == "FatalError" || tag->name == "Exception") {
      cases.fail();
    } else if (tag->name == "TestingTime") {
      seconds = boost_seconds(leading_xml_text(output), "us");
    } else if (tag->name == "/TestCase") {
      cases.leave_case(seconds);
    } else if (tag->name == "/TestLog" && !cases.log.cases.empty()) {
      cases.log.announced = static_cast<int>(cases.log.cases.size());
    }
  }
  return std::move(cases.log);
}

class BoostConsoleReader {
 public:
  void read_line(std::string_view line) {
    static const Pattern banner(R"(Running (\d{1,7}) test cases?\.\.\.)");
    static const Pattern step(
        R"re((Entering|Leaving) test (case|suite) "(.*)"(?:; testing time: (\d+)(us|mks|ms))?)re");
    static const Pattern skip(R"re(Test case "(?:.*/)?(.*)" is skipped because (.*))re");
    static const Pattern summary(R"(\*\*\* (?:No errors detected|\d+ failures? .*detected in))");
    std::string verb;
    std::string unit;
    std::string name;
    std::string time;
    std::string time_unit;
    if (int count = 0; banner.find(line, &count)) {
      cases_.log.announced = count;
      ++ranks_;
    } else if (step.find(line, &verb, &unit, &name, &time, &time_unit)) {
      is_boost_ = true;
      if (is_from_leading_rank(verb + unit + name))
        take_step(verb, unit, name, boost_seconds(time, time_unit));
    } else if (std::string reason; skip.find(line, &name, &reason)) {
      if (reason != "disabled" && is_from_leading_rank(std::string(line))) cases_.skip_case(name);
    } else if (contains(line, "error: in \"")) {
      cases_.fail();
    } else if (summary.find(line)) {
      is_boost_ = true;
    }
  }

  std::optional<CaseLog> finish() {
    if (!is_boost_ && ranks_ == 0) return std::nullopt;
    return std::move(cases_.log);
  }

 private:
  /// Each MPI rank prints every step. The first of each is in the order of the program.
  bool is_from_leading_rank(const std::string& step) {
    return ranks_ <= 1 || sightings_[step]++ % ranks_ == 0;
  }

  void take_step(std::string_view verb, std::string_view unit, const std::string& name,
                 std::optional<double> seconds) {
    if (verb == "Entering" && unit == "suite") return cases_.enter_suite(name);
    if (verb == "Entering") return cases_.enter_case(name);
    if (unit == "suite") return cases_.leave_suite();
    cases_.leave_case(seconds);
  }

  BoostCases cases_;
  bool is_boost_ = false;
  int ranks_ = 0;
  std::map<std::string, int> sightings_;
};

}  // namespace

std::optional<CaseLog> read_boost_log(std::string_view output) {
  if (contains(output, "<TestLog>")) return read_boost_xml(output);
  if (!contains(output, " test case") && !contains(output, " detected")) return std::nullopt;
  BoostConsoleReader reader;
  while (!output.empty()) reader.read_line(take_line(output));
  return reader.finish();
}

}  // namespace overrun
