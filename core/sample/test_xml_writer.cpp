#include "sample/test_xml_writer.hpp"

#include <fmt/core.h>
#include <pugixml.hpp>

#include <algorithm>
#include <sstream>

namespace overrun {
namespace {

const char* ctest_word_for(Status status) {
  if (status == Status::passed) return "passed";
  if (status == Status::skipped) return "notrun";
  return "failed";
}

}  // namespace

std::string write_test_xml(const Submission& submission) {
  pugi::xml_document document;
  auto site = document.append_child("Site");
  site.append_attribute("BuildName") = submission.build.c_str();
  const auto nightly_stamp = replace_all(day_text(submission.day), "-", "") + "-0400-Nightly";
  site.append_attribute("BuildStamp") =
      (submission.stamp.empty() ? nightly_stamp : submission.stamp).c_str();
  site.append_attribute("Name") = submission.site.c_str();
  auto testing = site.append_child("Testing");
  const auto add = [](pugi::xml_node parent, const char* name, const std::string& text) {
    parent.append_child(name).text() = text.c_str();
  };
  add(testing, "StartTestTime", std::to_string(epoch_seconds(submission.started)));
  for (const auto& run : submission.runs) {
    auto test = testing.append_child("Test");
    test.append_attribute("Status") = ctest_word_for(run.status);
    add(test, "Name", run.test);
    add(test, "FullCommandLine", run.command);
    auto results = test.append_child("Results");
    const auto measure = [&](const char* name, const char* type, const std::string& value) {
      auto measurement = results.append_child("NamedMeasurement");
      measurement.append_attribute("type") = type;
      measurement.append_attribute("name") = name;
      add(measurement, "Value", value);
    };
    if (run.status == Status::failed) measure("Exit Code", "text/string", "Failed");
    if (run.status == Status::timeout) measure("Exit Code", "text/string", "Timeout");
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
