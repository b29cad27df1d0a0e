#pragma once

#include "model/submission.hpp"

// A job that keeps its build folder offers the files of earlier runs again. Their times tell.
namespace overrun {

/// How far behind a time without a zone, or a wrong clock, may be.
inline constexpr std::chrono::hours furthest_behind{13};

/// When a file was written, by its own account.
struct FileTime {
  Instant at{};
  bool has_zone = false;
};

std::optional<FileTime> time_of_last_test_log(std::string_view file, Instant job_ended);
std::optional<FileTime> time_of_report(const ParsedResults& results);

}  // namespace overrun
