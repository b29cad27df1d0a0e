#pragma once

#include "formats/json.hpp"
#include "model/submission.hpp"

#include <array>

namespace pugi {
class xml_node;
}

namespace overrun {

using MaybeResults = std::optional<ParsedResults>;

// A reader returns nothing if the input is not of its format, and throws if it is but is damaged.
// Those of each list are tried in turn.

MaybeResults read_ctest_xml(const pugi::xml_node& root);
MaybeResults read_ctest_update(const pugi::xml_node& root);
/// Upload.xml or Notes.xml, for the ini section that Trilinos attaches.
MaybeResults read_ctest_attachments(const pugi::xml_node& root);
MaybeResults read_junit(const pugi::xml_node& root);
inline constexpr std::array xml_readers{read_ctest_xml, read_ctest_update, read_ctest_attachments,
                                        read_junit};

MaybeResults read_cdash_reply(const Json& root);
MaybeResults read_gtest_json(const Json& root);
MaybeResults read_jenkins_report(const Json& root);
inline constexpr std::array json_readers{read_cdash_reply, read_gtest_json, read_jenkins_report};

/// JUnit that a program printed, with whatever else it printed.
MaybeResults read_reports_among_prints(std::string_view text);
MaybeResults read_last_test_log(std::string_view text);
MaybeResults read_ctest_console(std::string_view text);
MaybeResults read_scram_log(std::string_view text);
/// The output of one test program, as text or XML.
MaybeResults read_framework_log(std::string_view text);
inline constexpr std::array log_readers{read_last_test_log, read_ctest_console, read_scram_log,
                                        read_reports_among_prints, read_framework_log};

/// These try the readers above on a whole file.
MaybeResults read_xml(std::string_view text);
MaybeResults read_log(std::string_view raw);

inline ParsedResults results_of(Submission submission) {
  ParsedResults results;
  results.submissions.push_back(std::move(submission));
  return results;
}

/// What stands for a failure of a test program that belongs to none of its cases.
Run failure_outside_cases(std::string_view suite, std::string output);

/// Marks the results as partial, and warns, if the file's own totals are higher.
void check_totals(ParsedResults& results, std::int64_t stated_tests, std::int64_t stated_failures);

/// Records the submission's runs as the cases of one gtest executable as well. `types` has the type
/// parameter of each.
void add_runs_as_cases(Submission& submission, const Names& types);

}  // namespace overrun
