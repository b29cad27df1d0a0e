#include "base/bytes.hpp"

#include "base/encoding.hpp"
#include "base/inflate.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace overrun {
namespace {

constexpr std::string_view escape_in_ctest_xml = "[NON-XML-CHAR-0x1B]";
constexpr std::string_view in_rank_tag = "<std";  // as in `[1,0]<stdout>:`

void unify_line_ends(std::string& text) {
  if (!contains(text, "\r")) return;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char next = text[i + 1];
    if (text[i] == '\r' && (next == '\n' || next == '\r')) continue;
    if (text[i] == '\r') text[i] = '\n';
    text[kept++] = text[i];
  }
  text.resize(kept);
}

}  // namespace

std::string decode_file(std::string bytes, std::size_t most_bytes) {
  if (is_gzip(bytes)) bytes = inflate_bytes(bytes, most_bytes);
  auto text = to_utf8(std::move(bytes));
  unify_line_ends(text);
  return text;
}

bool is_clean_output(std::string_view raw) {
  // Suspects are NULs, bytes above 127, carriage returns and escapes. The test has no branches, so
  // that the compiler makes it for many bytes at a time.
  constexpr std::size_t block = 64;
  const auto is_suspect = [](char c) {
    return static_cast<unsigned char>((static_cast<signed char>(c) <= 0) | (c == '\r') |
                                      (c == '\x1b'));
  };
  unsigned char suspects = 0;
  std::size_t at = 0;
  for (; at + block <= raw.size() && suspects == 0; at += block) {
    for (std::size_t i = 0; i < block; ++i) suspects |= is_suspect(raw.data()[at + i]);
  }
  return suspects == 0 && std::ranges::none_of(raw.substr(at), is_suspect) &&
         raw.find(in_rank_tag) == std::string_view::npos && !contains(raw, escape_in_ctest_xml);
}

std::string clean_output(std::string raw) {
  auto text = repair_utf8(std::move(raw));
  unify_line_ends(text);
  if (contains(text, escape_in_ctest_xml)) text = replace_all(text, escape_in_ctest_xml, "\x1b");
  if (contains(text, "\x1b")) {
    // The first form is a hidden note of Jenkins.
    static const Pattern escapes(R"(\x1b\[8mha:[^\x1b]*\x1b\[0m|\x1b\[[0-9;?]*[A-Za-z]|\x1b\(B)");
    RE2::GlobalReplace(&text, escapes, "");
  }
  if (text.find(in_rank_tag) != std::string::npos) {
    static const Pattern rank_tags(R"(\[[\w@.,-]{1,80}\]<std(?:out|err)>:)");
    RE2::GlobalReplace(&text, rank_tags, "");
  }
  return text;
}

}  // namespace overrun
