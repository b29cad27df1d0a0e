#include "formats/test_xml_writer.hpp"

#include "model/gtest_filter.hpp"

#include <fmt/core.h>
#include <pugixml.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace overrun {

Run simulate_gtest(std::string test, const std::vector<PlannedCase>& cases,
                   const std::string& filter, double overhead, double limit) {
  const GtestFilter selection(filter);
  const auto count = std::ranges::count_if(
      cases, [&](const PlannedCase& planned) { return selection.runs(planned.name); });
  Run run{.test = std::move(test), .seconds = overhead, .detail = "Completed"};
  auto& output =
      run.output.emplace(filter.empty() ? "" : "Note: Google Test filter = " + filter + "\n");
  output += fmt::format(
      "[==========] Running {} tests from 1 test case.\n[----------] Global test environment "
      "set-up.\n",
      count);
  for (const auto& planned : cases) {
    if (!selection.runs(planned.name)) continue;
    output += "[ RUN      ] " + planned.name + "\n";
    const auto milliseconds = std::llround(planned.seconds * 1000);
    *run.seconds += static_cast<double>(milliseconds) / 1000;
    if (*run.seconds >= limit) {
      run.status = Status::timeout;
      run.seconds = limit * 1.0002;
      return run;
    }
    output += fmt::format("[       OK ] {} ({} ms)\n", planned.name, milliseconds);
  }
  output += fmt::format(
      "\n[----------] Global test environment tear-down\n[==========] {0} tests from 1 test case "
      "ran. ({1:.0f} ms total)\n[  PASSED  ] {0} tests.\n",
      count, (*run.seconds - overhead) * 1000);
  return run;
}

void truncate_like_ctest(Run& run) {
  constexpr std::size_t kept = 1024;
  if (run.status != Status::passed || !run.output || run.output->size() <= kept) return;
  run.output->resize(kept);
  *run.output +=
      "...\nThe rest of the test output was removed since it exceeds the threshold of 1024 "
      "bytes.\n";
}

std::string write_test_xml(const Submission& submission) {
  pugi::xml_document document;
  auto site = document.append_child("Site");
  site.append_attribute("BuildName") = submission.build.c_str();
  site.append_attribute("BuildStamp") =
      (replace_all(day_text(submission.day), "-", "") + "-0400-Nightly").c_str();
  site.append_attribute("Name") = submission.site.c_str();
  auto testing = site.append_child("Testing");
  const auto add = [](pugi::xml_node parent, const char* name, const std::string& text) {
    parent.append_child(name).text() = text.c_str();
  };
  add(testing, "StartTestTime", std::to_string(epoch_seconds(submission.started)));
  for (const auto& run : submission.runs) {
    auto test = testing.append_child("Test");
    test.append_attribute("Status") = run.status == Status::passed    ? "passed"
                                      : run.status == Status::skipped ? "notrun"
                                                                      : "failed";
    add(test, "Name", run.test);
    add(test, "FullCommandLine", run.command);
    auto results = test.append_child("Results");
    const auto measure = [&](const char* name, const char* type, const std::string& value) {
      auto measurement = results.append_child("NamedMeasurement");
      measurement.append_attribute("type") = type;
      measurement.append_attribute("name") = name;
      add(measurement, "Value", value);
    };
    if (run.status >= Status::failed)
      measure("Exit Code", "text/string", run.status == Status::timeout ? "Timeout" : "Failed");
    if (run.seconds)
      measure("Execution Time", "numeric/double", fmt::format("{:.6g}", *run.seconds));
    measure("Completion Status", "text/string", "Completed");
    if (run.output) add(results.append_child("Measurement"), "Value", *run.output);
  }
  add(testing, "EndTestTime",
      std::to_string(epoch_seconds(std::max(submission.started, submission.ended))));
  std::ostringstream text;
  document.save(text);
  return text.str();
}

}  // namespace overrun
