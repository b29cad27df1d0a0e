#pragma once

#include <string>
#include <string_view>

// What the log of a CI job says about the job itself.
namespace overrun {

/// Whether the job ran into its own time limit.
bool job_timed_out(std::string_view console);
/// The last line that names an error, to say why a job has no results.
std::string last_error_line(std::string_view console);

}  // namespace overrun
