#pragma once

#include <string>
#include <string_view>
#include "base/inflate.hpp"
#include "model/run.hpp"

// What JUnit files and Jenkins's reports, which are made from them, have in common.
namespace overrun {

/// `Class.name`, or just the name where CTest repeats it as the class.
std::string junit_test_name(std::string_view class_name, std::string_view name);

/// Makes the run a failure or a timeout, and appends the failure's text to its output.
void read_junit_failure(Run& run, std::string_view message, std::string_view type,
                        std::string_view text);

/// The output, inflated where CTest left it as unmarked base64 of a zlib stream.
std::string junit_output(std::string text, OutputInflater& outputs);

}  // namespace overrun
