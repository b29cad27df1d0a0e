#include "formats/result_file.hpp"

#include "base/bytes.hpp"
#include "base/input_limits.hpp"
#include "formats/readers.hpp"

#include <algorithm>

namespace overrun {
namespace {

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
    if (contains(text, "\n[ RUN") || contains(text, " sec\n")) {
      if (auto results = read_log(text)) return results;
    }
    if (has_key_of_results(text)) throw;
    throw NotResults("{}", error.what());
  }
  for (const auto reader : json_readers) {
    if (auto results = reader(document->root())) return results;
  }
  return std::nullopt;
}

MaybeResults read_any_format(std::string_view file) {
  const auto text = trim(file);
  if (text.empty()) throw NotResults("is empty");
  if (looks_like_html(text)) throw NotResults("is an HTML page, not test results");
  if (text.starts_with('<')) return read_xml(text);
  if (text.starts_with('{')) return read_json(text);
  return read_log(file);
}

}  // namespace

void check_names(const ParsedResults& results) {
  for (const auto& submission : results.submissions) {
    auto longest = std::max({submission.project.size(), submission.site.size(),
                             submission.build.size(), submission.stage.size()});
    for (const auto& run : submission.runs) longest = std::max(longest, run.test.size());
    if (longest > input_limits::name_bytes) {
      throw PastLimit("holds a name longer than the limit of {} bytes", input_limits::name_bytes);
    }
  }
}

void check_totals(ParsedResults& results, std::int64_t stated_tests, std::int64_t stated_failures) {
  std::int64_t tests = 0;
  std::int64_t failures = 0;
  for (const auto& submission : results.submissions) {
    tests += std::ssize(submission.runs);
    failures += std::ranges::count_if(submission.runs,
                                      [](const Run& run) { return run.status >= Status::failed; });
  }
  // Some writers count failed assertions, so only the lack of any failure tells.
  if (tests >= stated_tests && (failures > 0 || stated_failures <= 0)) return;
  results.warnings.push_back(totals_warning(stated_tests, stated_failures, tests, failures));
  for (auto& submission : results.submissions)
    submission.extent = std::min(submission.extent, Extent::some);
}

ParsedResults read_results(std::string bytes) {
  auto results = read_any_format(decode_file(std::move(bytes), input_limits::file_bytes));
  if (!results) {
    throw NotResults(
        "holds no test results (Overrun reads CTest, JUnit, CDash and Jenkins results, and those "
        "of gtest, Catch2, doctest and Boost.Test)");
  }
  if (results->submissions.empty() && !results->warnings.empty())
    throw NotResults("{}", results->warnings.front());
  check_names(*results);
  return std::move(*results);
}

}  // namespace overrun
