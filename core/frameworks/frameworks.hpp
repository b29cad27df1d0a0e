#pragma once

#include "frameworks/case_vocabulary.hpp"
#include "frameworks/framework.hpp"

#include <span>

// Questions that are put to each framework in turn.
namespace overrun {

std::span<const TestFramework* const> all_frameworks();
/// Null for `Framework::none`.
const TestFramework* framework_with(Framework id);
/// The framework whose filter flag stands in the command line, or null.
const TestFramework* framework_filtered_by(std::string_view command);
/// The framework whose form the name has, or null.
const TestFramework* framework_naming(std::string_view case_name);

/// Whether CTest or Jenkins cut a piece out of this output.
bool is_truncated(std::string_view output);
/// The whole lines before that cut.
std::string_view before_truncation(std::string_view output);
/// Raise it whenever `read_case_log` changes what it finds: caches then read their outputs again.
inline constexpr int case_parser_version = 3;
/// The cases in a test's raw output.
CaseLog read_case_log(std::string_view raw_output);
/// What the first case that failed or never ended printed; else the whole output. A case that
/// passes may print errors on purpose.
std::string_view failing_case_output(std::string_view output);
/// The first failed check, as the framework of the output words it.
std::optional<FailureLine> find_failure(std::string_view output);

/// The filter that a run had. Where its output shows no framework, its command tells whose it is.
std::unique_ptr<CaseFilter> read_filter(Framework id, std::string_view command,
                                        std::string_view text);
/// The text of the filter in a command line. Without a framework, only one with a flag is found.
std::optional<std::string> filter_in_command(std::string_view command,
                                             Framework id = Framework::none);

}  // namespace overrun
