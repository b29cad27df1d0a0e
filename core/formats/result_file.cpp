#include "formats/result_file.hpp"

#include "base/bytes.hpp"
#include "base/input_limits.hpp"
#include "base/pattern.hpp"
#include "formats/readers.hpp"

#include <pugixml.hpp>

#include <algorithm>

namespace overrun {
namespace {

#define OVERRUN_LIST(name) name,
constexpr std::array xml_readers{OVERRUN_XML_READERS(OVERRUN_LIST)};
constexpr std::array json_readers{OVERRUN_JSON_READERS(OVERRUN_LIST)};
constexpr std::array log_readers{OVERRUN_LOG_READERS(OVERRUN_LIST)};

MaybeResults first_of(const auto& readers, const auto& input) {
  for (const auto reader : readers) {
    if (auto reading = reader(input)) return reading;
  }
  return std::nullopt;
}

MaybeResults read_xml(std::string_view text) {
  pugi::xml_document document;
  const auto result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  const std::string root = document.document_element().name();
  if (!result) {
    if (!root.empty() && root != "Site" && root != "Update" && !root.starts_with("testsuite"))
      return std::nullopt;
    const auto before = text.substr(0, static_cast<std::size_t>(result.offset));
    throw Error("is XML that is cut off or damaged at line {} ({})",
                std::ranges::count(before, '\n') + 1, result.description());
  }
  return first_of(xml_readers, document.document_element());
}

/// Removes the time stamps that CI systems put before each line, and returns the first.
std::optional<Instant> take_time_stamps(std::string& text) {
  static const Pattern stamp(
      R"((?m)^(?:\[(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)?)\] ?|(?:[^\t\n]*\t[^\t\n]*\t)?(\d{4}-\d\d-\d\dT[\d:.]+Z)(?: \d\d[OE])? ?|\[?\d\d:\d\d:\d\d\]? ))");
  // A few stamps are a test's own output, and say nothing about the log.
  std::string head = text.substr(0, 1 << 16);
  const auto lines = std::ranges::count(head, '\n');
  std::string bracketed;
  std::string bare;
  if (!stamp.find(head, &bracketed, &bare) || RE2::GlobalReplace(&head, stamp, "") * 2 < lines)
    return std::nullopt;
  RE2::GlobalReplace(&text, stamp, "");
  return parse_instant(bracketed + bare);
}

MaybeResults read_log(std::string_view raw) {
  auto text = clean_output(std::string(raw));
  const auto started = take_time_stamps(text);
  auto reading = first_of(log_readers, text);
  if (reading && started) {
    for (auto& submission : reading->submissions) submission.started = *started;
  }
  return reading;
}

MaybeResults read_json(std::string_view text) {
  std::optional<JsonDocument> document;
  try {
    document.emplace(text);
  } catch (const Error& error) {
    // A log may start with a line of JSON, and a folder may hold broken JSON that is not ours.
    const auto ours = {"projectname", "builds", "testsuites", "suites", "childReports"};
    if (std::ranges::any_of(ours, [&](const char* key) {
          return contains(text, fmt::format("{}\":", key)) ||
                 contains(text, fmt::format("{}':", key));
        }))
      throw;
    if (auto reading =
            contains(text, "\n[ RUN") || contains(text, " sec\n") ? read_log(text) : std::nullopt)
      return reading;
    throw NotResults("{}", error.what());
  }
  return first_of(json_readers, document->root());
}

void check_names(const ParsedResults& reading) {
  for (const auto& submission : reading.submissions) {
    auto longest =
        std::max({submission.project.size(), submission.site.size(), submission.build.size()});
    for (const auto& run : submission.runs) longest = std::max(longest, run.test.size());
    if (longest > input_limits::name_bytes) {
      throw PastLimit("holds a name longer than the limit of {} bytes", input_limits::name_bytes);
    }
  }
}

}  // namespace

ParsedResults read_results(std::string bytes) {
  const auto decoded = decode_file(std::move(bytes), input_limits::file_bytes);
  const auto text = trim(decoded);
  if (text.empty()) throw NotResults("is empty");
  if (looks_like_html(text)) throw NotResults("is an HTML page, not test results");
  auto reading = text.starts_with('<')   ? read_xml(text)
                 : text.starts_with('{') ? read_json(text)
                                         : read_log(decoded);
  if (!reading) {
    throw NotResults(
        "holds no test results (Overrun reads CTest, gtest, JUnit, CDash and Jenkins results)");
  }
  check_names(*reading);
  return std::move(*reading);
}

}  // namespace overrun
