#include "formats/cdash_fields.hpp"
#include "base/input_limits.hpp"

#include <algorithm>

namespace overrun::cdash {
namespace {

std::optional<std::int64_t> number_after(std::string_view link, std::string_view label) {
  const auto at = link.find(label);
  if (at == std::string_view::npos) return std::nullopt;
  link.remove_prefix(at + label.size());
  return parse_integer({link.begin(), std::ranges::find_if_not(link, is_digit)});
}

}  // namespace

std::optional<std::int64_t> id_in(std::string_view link, std::string_view parameter) {
  if (const auto id = number_after(link, parameter)) return id;
  return parse_integer(link.substr(link.rfind('/') + 1));
}

std::string run_link(std::string_view link, const std::string& base) {
  if (base.empty()) return "";
  if (contains(link, "test=")) return base + "/testDetails.php?test={test}&build={build}";
  if (contains(link, "tests/")) return base + "/tests/{test}";
  return base + "/test/{test}";
}

std::string build_link(std::int64_t id, const std::string& base) {
  if (base.empty()) return "";
  return fmt::format("{}/buildSummary.php?buildid={}", base, id);
}

Status status_of(std::string_view test, std::string_view status, std::string_view detail) {
  if (test.empty()) throw Error("holds a test row without a name");
  const auto word = lower(status);
  if (word == "passed") return Status::passed;
  // A test may word the rest itself, but CTest's own word comes last.
  detail = trim(detail);
  if (word == "failed" && (detail == "Timeout" || detail.ends_with("(Timeout)")))
    return Status::timeout;
  if (word == "failed") return Status::failed;
  if (word == "not run" || word == "notrun") return Status::skipped;
  throw Error("gives test {} the unknown status '{}'",
              shortened(test, input_limits::quoted_name_bytes),
              shortened(word, input_limits::quoted_word_bytes));
}

Extent extent_of(const Json& filters) {
  auto extent = Extent::complete;
  for (const auto& filter : filters.items()) {
    // An unfiltered reply echoes one filter with no value.
    if (!filter["value"].text().empty())
      extent = std::min(extent, extent_under_filter(filter["field"].text()));
    extent = std::min(extent, extent_of(filter["filters"]));
  }
  return extent;
}

}  // namespace overrun::cdash
