#include "base/time.hpp"

#include "base/text.hpp"

#include <date/date.h>

#include <map>
#include <sstream>

namespace overrun {
namespace {

std::optional<Seconds> zone_offset(std::string_view zone) {
  // CST, IST and BST are left out: each names several zones.
  static const std::map<std::string_view, int> hours{
      {"", 0},     {"Z", 0},    {"UTC", 0},  {"GMT", 0},  {"EST", -5}, {"EDT", -4},
      {"CDT", -5}, {"MST", -7}, {"MDT", -6}, {"PST", -8}, {"PDT", -7}, {"WET", 0},
      {"WEST", 1}, {"CET", 1},  {"CEST", 2}, {"EET", 2},  {"EEST", 3}, {"JST", 9}};
  if (const auto known = hours.find(zone); known != hours.end()) {
    return std::chrono::hours(known->second);
  }
  if (zone[0] != '+' && zone[0] != '-') return std::nullopt;
  auto digits = replace_all(zone.substr(1), ":", "");
  if (digits.size() == 2) digits += "00";
  if (digits.size() != 4 || !all_digits(digits)) return std::nullopt;
  const auto value = *parse_integer(digits);
  const Seconds offset = std::chrono::hours(value / 100) + std::chrono::minutes(value % 100);
  if (zone[0] == '-') return -offset;
  return offset;
}

}  // namespace

std::optional<Instant> instant_from_epoch(double seconds) {
  constexpr double start_of_1971 = 31'536'000;
  constexpr double start_of_2200 = 7'258'118'400;
  if (!(seconds >= start_of_1971 && seconds < start_of_2200)) return std::nullopt;
  return Instant(Seconds(static_cast<std::int64_t>(seconds)));
}

std::optional<Instant> parse_time(std::string_view text, const char* pattern) {
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  Instant instant{};
  date::from_stream(stream, pattern, instant);
  if (stream.fail()) return std::nullopt;
  // The library's own %S uses a value that it never set when the text is malformed.
  if (std::string_view(pattern).ends_with("%M:")) {
    std::string digits(2, ' ');
    stream.read(digits.data(), 2);
    if (!all_digits(digits) || digits > "60") return std::nullopt;
    instant += Seconds(*parse_integer(digits));
  }
  return instant_from_epoch(static_cast<double>(epoch_seconds(instant)));
}

std::optional<Day> parse_day(std::string_view text) {
  const auto instant = parse_time(text, "%F");
  if (!instant || day_text(day_of(*instant)) != text) return std::nullopt;
  return day_of(*instant);
}

std::optional<Instant> parse_instant(std::string_view text) {
  constexpr std::size_t length = std::string_view("2018-05-25T07:00:00").size();
  text = trim(text);
  if (text.size() < length) return std::nullopt;
  const bool has_letter_t = text[std::string_view("2018-05-25").size()] == 'T';
  const auto local = parse_time(text.substr(0, length), has_letter_t ? "%FT%H:%M:" : "%F %H:%M:");
  text.remove_prefix(length);
  text.remove_prefix(std::min(text.find_first_not_of(".0123456789"), text.size()));
  const auto offset = zone_offset(trim(text));
  if (!local || !offset) return std::nullopt;
  return *local - *offset;
}

std::string day_text(Day day) {
  return date::format(std::locale::classic(), "%F", day);
}

std::string instant_text(Instant instant) {
  return date::format(std::locale::classic(), "%FT%TZ", instant);
}

}  // namespace overrun
