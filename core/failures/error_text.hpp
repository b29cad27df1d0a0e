#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace overrun {
class Pattern;
}

// Picks the words that tell an error apart from the rest of a test's output.
namespace overrun::error_text {

/// The text from the start of the first line that holds a match.
std::optional<std::string_view> from_line_with(std::string_view text, const Pattern& pattern);
/// The first lines that are not blank, as one. It stops at the next marker of a test framework.
std::string first_lines(std::string_view text, int count);
std::string first_line(std::string_view text);
/// With `…` for the number in `12 ms` or `0.5 s`.
std::string without_durations(std::string text);

// Each of these takes the output from the line on which its kind of error begins.

/// The name alone: CUDA reports an error at whichever call comes next.
std::string gpu_error(std::string_view text);
/// The category, module and message of a "Fatal Exception" block.
std::string fatal_exception(std::string_view text);
std::string sanitizer_summary(std::string_view text);
std::string thrown_in_gtest(std::string_view text);
std::string uncaught_exception(std::string_view text);
/// The file and the condition, without the values, which differ from run to run.
std::string gtest_assertion(std::string_view text);
std::string teuchos_throw(std::string_view text);
/// The line with a file's name but not its folders. The name tells two alike conditions apart.
std::string with_file_name(std::string_view text);
std::string kokkos_error(std::string_view text);
std::string missing_library(std::string_view text);

}  // namespace overrun::error_text
