#include <algorithm>
#include <map>
#include "base/error.hpp"
#include "formats/cdash.hpp"
#include "formats/cdash_fields.hpp"
#include "formats/readers.hpp"

namespace overrun {
namespace {

/// A saved test page gives its time only as text: `10m 1s 410ms`.
std::optional<double> duration_in(const std::string& text) {
  static const std::map<std::string, double> units{{"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}};
  constexpr int largest_count = 10'000;
  std::optional<double> seconds;
  for (const auto& part : split(text, " ")) {
    const auto digits = std::min(part.find_first_not_of("0123456789"), part.size());
    const auto count = parse_integer(part.substr(0, digits));
    const auto unit = units.find(part.substr(digits));
    if (!count || *count > largest_count || unit == units.end()) return std::nullopt;
    seconds = seconds.value_or(0) + static_cast<double>(*count) * unit->second;
  }
  return seconds;
}

bool is_test_query(const Json& root) {
  const auto rows = root["builds"].items();
  if (rows.empty()) return root["builds"].is_array() && root["projectname"];
  return static_cast<bool>(rows.front()["testname"]);
}

ParsedResults read_saved_details(const Json& root) {
  auto rows = cdash::read_test_details(root);
  if (!rows) throw Error("is CDash's reply for a test that it does not have");
  auto& submission = rows->submission;
  const cdash::Calendar calendar(root);
  // With no zone named, the time is in that of the reply's own day start.
  submission.started = calendar.read(root["test"]["buildstarttime"].text() + " local");
  submission.day = calendar.testing_day(submission.started);
  submission.origin = Origin::cdash_rows;
  submission.extent = Extent::by_outcome;
  auto& run = submission.runs.front();
  if (run.status != Status::skipped) run.seconds = duration_in(root["test"]["time"].text());
  return results_of(std::move(submission));
}

}  // namespace

MaybeResults read_cdash_reply(const Json& root) {
  if (const auto error = cdash::error_in(root);
      error && (root["requirelogin"] || root["code"] || root["version"])) {
    throw Error("is an error reply of CDash: {}", *error);
  }
  if (root["test"]["buildstarttime"]) return read_saved_details(root);
  ParsedResults results;
  if (root["buildgroups"].is_array()) {
    auto index = cdash::read_index(root, "");
    for (auto& build : index.builds) results.submissions.push_back(std::move(build.submission));
    // In a reply cut short by a limit, CDash reports the builds that it left out as missing.
    if (!root["filterdata"]["limit"].flag()) results.missing = std::move(index.missing);
    return results;
  }
  if (!is_test_query(root)) return std::nullopt;
  for (auto& build : cdash::read_test_rows(root, ""))
    results.submissions.push_back(std::move(build.submission));
  return results;
}

}  // namespace overrun
