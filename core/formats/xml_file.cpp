#include "base/error.hpp"
#include "base/pattern.hpp"
#include "formats/readers.hpp"

#include <pugixml.hpp>

#include <algorithm>

namespace overrun {
namespace {

pugi::xml_parse_result parse_xml(std::string_view text, pugi::xml_document& document) {
  return document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
}

/// Reports that were joined into one file are all roots.
MaybeResults read_roots(const pugi::xml_document& document) {
  MaybeResults all;
  for (const auto& root : document.children()) {
    for (const auto reader : xml_readers) {
      auto results = reader(root);
      if (!results) continue;
      if (!all) all.emplace();
      all->add(std::move(*results));
      break;
    }
  }
  return all;
}

[[noreturn]] void refuse_damaged(std::string_view text, std::size_t offset, const char* why) {
  throw Error("is XML that is cut off or damaged at line {} ({})",
              std::ranges::count(text.substr(0, offset), '\n') + 1, why);
}

/// Catch2 leaves its first tag open while the tests run, so that their prints land inside it.
void mend_opening_tag(std::string& report) {
  static const Pattern sound(R"(^<testsuites(?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*/?>)");
  const auto first_suite = report.find("<testsuite ");
  if (report.starts_with("<testsuites") && !sound.find(report) && first_suite != std::string::npos)
    report.replace(0, first_suite, "<testsuites>");
}

}  // namespace

MaybeResults read_reports_among_prints(std::string_view text) {
  if (!contains(text, "<testcase")) return std::nullopt;
  // A test's output within a report may hold a closing tag too.
  constexpr int most_tries = 4;
  constexpr std::string_view opening = "<testsuite";
  ParsedResults all;
  int mentions = 0;
  for (auto begin = text.find(opening); begin != std::string_view::npos;) {
    const std::string_view closing =
        text.substr(begin).starts_with("<testsuites") ? "</testsuites>" : "</testsuite>";
    pugi::xml_document document;
    pugi::xml_parse_result result;
    auto end = begin;
    for (int tries = 0; tries < most_tries && end < text.size() && !result; ++tries) {
      end = std::min(text.find(closing, end), text.size() - closing.size()) + closing.size();
      std::string report(text.substr(begin, end - begin));
      mend_opening_tag(report);
      result = parse_xml(report, document);
    }
    const auto next = text.find(opening, begin + 1);
    const bool is_only_mentioned = closing == "</testsuite>" && next != std::string_view::npos &&
                                   !contains(text.substr(begin, next - begin), "<testcase");
    if (!result && is_only_mentioned && ++mentions <= most_tries) {
      begin = next;
      continue;
    }
    if (!result)
      refuse_damaged(text, begin + static_cast<std::size_t>(result.offset), result.description());
    if (auto results = read_roots(document)) all.add(std::move(*results));
    begin = text.find(opening, end);
  }
  if (all.submissions.empty()) return std::nullopt;
  return all;
}

MaybeResults read_xml(std::string_view text) {
  pugi::xml_document document;
  const auto result = parse_xml(text, document);
  const std::string root = document.document_element().name();
  // A framework's own XML need not be well-formed.
  if (has({"Catch", "Catch2TestRun", "doctest", "TestLog"}, root)) return read_framework_log(text);
  if (result) {
    if (auto results = read_roots(document)) return results;
    if (text.starts_with("<?xml") && text.ends_with('>') && !root.starts_with("testsuites"))
      return std::nullopt;
  } else if (root == "Site" || root == "Update" ||
             (root.starts_with("testsuite") && !contains(text, "<testcase"))) {
    refuse_damaged(text, static_cast<std::size_t>(result.offset), result.description());
  }
  if (root.starts_with("testsuite")) return read_reports_among_prints(text);
  return read_log(text);  // its lines may just start with `<`
}

}  // namespace overrun
