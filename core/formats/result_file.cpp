#include "formats/result_file.hpp"

#include "base/bytes.hpp"
#include "base/input_limits.hpp"
#include "base/pattern.hpp"
#include "formats/readers.hpp"

#include <pugixml.hpp>

#include <algorithm>

namespace overrun {
namespace {

MaybeResults first_of(const auto& readers, const auto& input) {
  for (const auto reader : readers) {
    if (auto results = reader(input)) return results;
  }
  return std::nullopt;
}

MaybeResults read_xml(std::string_view text) {
  pugi::xml_document document;
  const auto result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  const std::string root = document.document_element().name();
  // A framework's own XML need not be well-formed.
  if (has({"Catch", "Catch2TestRun", "doctest", "TestLog"}, root)) return read_framework_log(text);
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
  // Jenkins's `[instant]`, GitHub's and GitLab's bare instant, or a time of day.
  static const Pattern stamp(
      R"((?m)^(?:\[(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)?)\] ?|(?:[^\t\n]*\t[^\t\n]*\t)?(\d{4}-\d\d-\d\dT[\d:.]+Z)(?: \d\d[OE])? ?|\[?\d\d:\d\d:\d\d\]? ))");
  // A few stamps are a test's own output, and say nothing about the log.
  constexpr std::size_t head_bytes = 64 << 10;
  std::string head = text.substr(0, head_bytes);
  const auto lines = std::ranges::count(head, '\n');
  std::string bracketed;
  std::string bare;
  if (!stamp.find(head, &bracketed, &bare)) return std::nullopt;
  const auto stamped_lines = RE2::GlobalReplace(&head, stamp, "");
  if (stamped_lines * 2 < lines) return std::nullopt;
  RE2::GlobalReplace(&text, stamp, "");
  return parse_instant(bracketed + bare);
}

MaybeResults read_log(std::string_view raw) {
  auto text = clean_output(std::string(raw));
  const auto started = take_time_stamps(text);
  auto results = first_of(log_readers, text);
  if (results && started) {
    for (auto& submission : results->submissions) submission.started = *started;
  }
  return results;
}

/// Whether JSON that does not parse was meant to be one of the formats that we read.
bool has_key_of_results(std::string_view text) {
  for (const auto* key : {"projectname", "builds", "testsuites", "suites", "childReports"}) {
    if (contains(text, fmt::format("{}\":", key)) || contains(text, fmt::format("{}':", key)))
      return true;
  }
  return false;
}

MaybeResults read_json(std::string_view text) {
  std::optional<JsonDocument> document;
  try {
    document.emplace(text);
  } catch (const Error& error) {
    // A log may start with a line of JSON, and a folder may hold broken JSON that is not ours.
    if (has_key_of_results(text)) throw;
    if (contains(text, "\n[ RUN") || contains(text, " sec\n")) {
      if (auto results = read_log(text)) return results;
    }
    throw NotResults("{}", error.what());
  }
  return first_of(json_readers, document->root());
}

MaybeResults read_any_format(std::string_view file) {
  const auto text = trim(file);
  if (text.empty()) throw NotResults("is empty");
  if (looks_like_html(text)) throw NotResults("is an HTML page, not test results");
  if (text.starts_with('<')) return read_xml(text);
  if (text.starts_with('{')) return read_json(text);
  return read_log(file);
}

void check_names(const ParsedResults& results) {
  for (const auto& submission : results.submissions) {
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
  auto results = read_any_format(decode_file(std::move(bytes), input_limits::file_bytes));
  if (!results) {
    throw NotResults(
        "holds no test results (Overrun reads CTest, JUnit, CDash and Jenkins results, and those "
        "of gtest, Catch2, doctest and Boost.Test)");
  }
  check_names(*results);
  return std::move(*results);
}

}  // namespace overrun
