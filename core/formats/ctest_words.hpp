#pragma once

#include <string_view>

// What CTest says alike in its console, its logs and its JUnit files.
namespace overrun {

/// If the line says why a test could not start, the reason as Test.xml words it; else empty.
std::string_view reason_for_not_running(std::string_view line);

/// Whether this is how CTest names the end of a test that crashed, such as `SEGFAULT`.
bool is_ctest_crash_word(std::string_view word);

}  // namespace overrun
