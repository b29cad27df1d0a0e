#pragma once

#include "formats/json.hpp"
#include "model/submission.hpp"

namespace pugi {
class xml_node;
}

namespace overrun {

// A reader returns nothing if the input is not of its format, and throws if it is but is damaged.
// result_file.cpp lists them.
using MaybeReading = std::optional<Reading>;

MaybeReading read_ctest_xml(const pugi::xml_node& root);
MaybeReading read_ctest_update(const pugi::xml_node& root);
MaybeReading read_junit(const pugi::xml_node& root);

MaybeReading read_cdash_reply(const Json& root);
MaybeReading read_gtest_json(const Json& root);
MaybeReading read_jenkins_report(const Json& root);

MaybeReading read_last_test_log(std::string_view text);
MaybeReading read_ctest_console(std::string_view text);
MaybeReading read_scram_log(std::string_view text);
MaybeReading read_gtest_console(std::string_view text);

inline Reading reading_of(Submission submission) {
  Reading reading;
  reading.submissions.push_back(std::move(submission));
  return reading;
}

/// Records the submission's runs as the cases of one gtest executable as well.
void add_runs_as_cases(Submission& submission);

}  // namespace overrun
