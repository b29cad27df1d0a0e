#pragma once

#include "base/error.hpp"
#include "formats/cdash.hpp"

// What several of CDash's replies spell alike. For the files of this folder only.
namespace overrun::cdash {

/// Places instants on testing days by the one day boundary that each reply gives.
class Calendar {
 public:
  explicit Calendar(const Json& reply)
      : day(parse_day(reply["date"].text())),
        day_start(instant_from_epoch(reply["unixtimestamp"].number().value_or(0))),
        local_day_start_(parse_time(reply["startdate"].text(), "%A, %B %d %Y %H:%M:")) {}

  Day testing_day(Instant instant) const {
    if (!day || !day_start) return day_of(instant);
    return *day + std::chrono::floor<Days>(instant - *day_start);
  }

  Instant read(const std::string& text) const {
    if (const auto instant = parse_instant(text)) return *instant;
    // The zone's name is ambiguous, but the reply shows its own day start in both forms.
    constexpr auto length_without_zone = std::string_view("2018-05-25T07:00:00").size();
    const auto local = parse_instant(text.substr(0, length_without_zone));
    if (!local || !day_start || !local_day_start_) {
      constexpr std::size_t quoted_bytes = 60;
      throw Error("holds a build start time that cannot be read: '{}'",
                  shortened(text, quoted_bytes));
    }
    return *local - (*local_day_start_ - *day_start);
  }

  std::optional<Day> day;
  std::optional<Instant> day_start;

 private:
  std::optional<Instant> local_day_start_;
};

/// The id in `test/7`, `tests/7` or `testDetails.php?test=7&build=9`, and likewise for builds.
std::optional<std::int64_t> id_in(std::string_view link, std::string_view parameter);
std::string run_link(std::string_view link, const std::string& base);
std::string build_link(std::int64_t id, const std::string& base);
Status status_of(std::string_view test, std::string_view status, std::string_view detail);
Extent extent_of(const Json& filters);

}  // namespace overrun::cdash
