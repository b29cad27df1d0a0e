#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace overrun {

using Day = std::chrono::sys_days;
using Days = std::chrono::days;
using Instant = std::chrono::sys_seconds;
using Seconds = std::chrono::seconds;

/// Testing days, both ends included.
struct DayRange {
  Day first;
  Day last;

  static DayRange ending(Day day, int length) { return {day - Days(length - 1), day}; }
  static DayRange all() { return {Day(Days(-1'000'000)), Day(Days(1'000'000))}; }
  bool contains(Day day) const { return first <= day && day <= last; }
  /// For a day in the range: 0 for the first.
  std::size_t index_of(Day day) const { return static_cast<std::size_t>((day - first).count()); }
  int length() const { return static_cast<int>((last - first).count()) + 1; }
};

inline Day day_of(Instant instant) {
  return std::chrono::floor<Days>(instant);
}
inline std::int64_t epoch_seconds(Instant instant) {
  return instant.time_since_epoch().count();
}
inline std::int64_t epoch_days(Day day) {
  return day.time_since_epoch().count();
}
inline Instant now() {
  return std::chrono::floor<Seconds>(std::chrono::system_clock::now());
}

/// Empty unless the value lies in the years 1971 to 2199.
std::optional<Instant> instant_from_epoch(double seconds);

/// Reads `text` by a strftime-like pattern, as UTC. Text after the pattern is ignored. For
/// seconds, end it in `%M:` and not in `%S` or `%T`.
std::optional<Instant> parse_time(std::string_view text, const char* pattern);
/// Exactly YYYY-MM-DD.
std::optional<Day> parse_day(std::string_view text);
/// `2018-05-25T07:00:00`, with an optional fraction and zone (`Z`, `+02:00`, ` MDT`). No zone is
/// read as UTC. Empty if the zone is an abbreviation that is unknown or has several meanings.
std::optional<Instant> parse_instant(std::string_view text);

std::string day_text(Day day);
/// ISO 8601 in UTC.
std::string instant_text(Instant instant);

}  // namespace overrun
