#pragma once

#include "formats/json.hpp"
#include "model/submission.hpp"

namespace pugi {
class xml_node;
}

namespace overrun {

// A reader returns nothing if the input is not of its format, and throws if it is but is damaged.
// A line here declares a reader and has it tried, in this order.
// clang-format off
#define OVERRUN_XML_READERS(EACH) \
  EACH(read_ctest_xml)            \
  EACH(read_ctest_update)         \
  EACH(read_junit)

#define OVERRUN_JSON_READERS(EACH) \
  EACH(read_cdash_reply)           \
  EACH(read_gtest_json)            \
  EACH(read_jenkins_report)

#define OVERRUN_LOG_READERS(EACH) \
  EACH(read_last_test_log)        \
  EACH(read_ctest_console)        \
  EACH(read_scram_log)            \
  EACH(read_gtest_console)
// clang-format on

using MaybeResults = std::optional<ParsedResults>;
using XmlReader = MaybeResults(const pugi::xml_node& root);
using JsonReader = MaybeResults(const Json& root);
using LogReader = MaybeResults(std::string_view text);

#define OVERRUN_DECLARE_XML(name) XmlReader name;
#define OVERRUN_DECLARE_JSON(name) JsonReader name;
#define OVERRUN_DECLARE_LOG(name) LogReader name;
OVERRUN_XML_READERS(OVERRUN_DECLARE_XML)
OVERRUN_JSON_READERS(OVERRUN_DECLARE_JSON)
OVERRUN_LOG_READERS(OVERRUN_DECLARE_LOG)

inline ParsedResults results_of(Submission submission) {
  ParsedResults reading;
  reading.submissions.push_back(std::move(submission));
  return reading;
}

/// Records the submission's runs as the cases of one gtest executable as well.
void add_runs_as_cases(Submission& submission);

}  // namespace overrun
