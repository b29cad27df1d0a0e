#include "sources/ci/file_times.hpp"

#include "base/pattern.hpp"

#include <fmt/core.h>

namespace overrun {

std::optional<FileTime> time_of_last_test_log(std::string_view file, Instant job_ended) {
  static const Pattern start(R"(^\s*Start testing: (\w{3} +\d+ \d\d:\d\d) ?(\S*))");
  std::string time;
  std::string zone;
  if (!start.find(file, &time, &zone)) return std::nullopt;
  // The log has no year.
  const int year =
      static_cast<int>(std::chrono::year_month_day(day_of(job_ended + Days(1))).year());
  for (const int candidate : {year, year - 1}) {
    const auto local = parse_time(fmt::format("{} {}", candidate, time), "%Y %b %d %H:%M");
    if (!local || *local > job_ended + Days(1)) continue;
    const auto end_of_minute = *local + Seconds(59);
    const auto exact = parse_instant(replace_all(instant_text(end_of_minute), "Z", " " + zone));
    return FileTime{exact.value_or(end_of_minute), exact && !zone.empty()};
  }
  return std::nullopt;
}

std::optional<FileTime> time_of_report(const ParsedResults& results) {
  if (results.submissions.empty() || results.submissions.front().started == Instant{})
    return std::nullopt;
  const auto& report = results.submissions.front();
  return FileTime{std::max(report.started, report.ended), report.origin == Origin::ctest_file};
}

}  // namespace overrun
