#include "base/bytes.hpp"
#include "base/inflate.hpp"

#include "base/error.hpp"
#include "base/input_limits.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

namespace overrun {
namespace {

/// The length of the UTF-8 character that starts `text`, or 0.
std::size_t character_length(std::string_view text) {
  const auto byte = [&](std::size_t i) {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
  };
  const int lead = byte(0);
  if (lead < 0x80) return lead == 0 ? 0 : 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  const int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const int most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < least || byte(1) > most) return 0;
  for (std::size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
  }
  return length;
}

const char* utf16_flavour(std::string_view bytes) {
  if (bytes.size() < 4) return nullptr;
  const auto zero = [&](std::size_t i) { return bytes[i] == '\0'; };
  if (bytes.starts_with("\xFF\xFE") || (!zero(0) && zero(1) && !zero(2) && zero(3)))
    return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (zero(0) && !zero(1) && zero(2) && !zero(3)))
    return "UTF-16BE";
  return nullptr;
}

std::string from_utf16(std::string bytes, const char* flavour) {
  std::string text(bytes.size() * 3 / 2 + 4, '\0');
  char* in = bytes.data();
  char* out = text.data();
  auto in_left = bytes.size();
  auto out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", flavour);
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) throw Error("is damaged UTF-16 at byte {}", bytes.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
}

constexpr std::size_t ascii_block = 32;

/// Whether a whole block has neither a NUL nor a byte above 127, tested eight bytes at a time.
bool is_plain_ascii(std::string_view block) {
  if (block.size() < ascii_block) return false;
  std::array<std::uint64_t, ascii_block / 8> words{};
  std::memcpy(words.data(), block.data(), ascii_block);
  std::uint64_t high_bits = 0;
  for (const auto word : words) high_bits |= word | (word - 0x0101010101010101);
  return (high_bits & 0x8080808080808080) == 0;
}

void unify_line_ends(std::string& text) {
  if (!contains(text, "\r")) return;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char next = text[i + 1];
    if (text[i] == '\r' && (next == '\n' || next == '\r')) continue;
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
}

}  // namespace

std::string repair_utf8(std::string bytes) {
  std::string repaired;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < bytes.size();) {
    if (is_plain_ascii(std::string_view(bytes).substr(at, ascii_block))) {
      at += ascii_block;
      continue;
    }
    const auto byte = static_cast<unsigned char>(bytes[at]);
    if (const auto length =
            byte > 0 && byte < 0x80 ? 1 : character_length(std::string_view(bytes).substr(at))) {
      at += length;
      continue;
    }
    repaired.append(bytes, copied, at - copied);
    if (byte != 0)
      repaired += {static_cast<char>(0xC0 | byte >> 6), static_cast<char>(0x80 | (byte & 0x3F))};
    copied = ++at;
  }
  if (copied == 0) return bytes;
  return repaired.append(bytes, copied);
}

std::string decode_file(std::string bytes, std::size_t most_bytes) {
  if (is_gzip(bytes)) bytes = inflate_bytes(bytes, most_bytes);
  if (const auto* flavour = utf16_flavour(bytes)) bytes = from_utf16(std::move(bytes), flavour);
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  unify_line_ends(bytes);
  return repair_utf8(std::move(bytes));
}

bool is_clean_output(std::string_view raw) {
  // Branch-free, so that the compiler tests many bytes at a time.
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
         raw.find("<std") == std::string_view::npos && !contains(raw, "[NON-XML-CHAR-0x1B]");
}

std::string clean_output(std::string raw) {
  auto text = repair_utf8(std::move(raw));
  unify_line_ends(text);
  if (contains(text, "[NON-XML-CHAR-0x1B]"))
    text = replace_all(text, "[NON-XML-CHAR-0x1B]", "\x1b");
  if (contains(text, "\x1b")) {
    // The first form is a hidden note of Jenkins.
    static const Pattern escapes(R"(\x1b\[8mha:[^\x1b]*\x1b\[0m|\x1b\[[0-9;?]*[A-Za-z]|\x1b\(B)");
    RE2::GlobalReplace(&text, escapes, "");
  }
  if (text.find("<std") != std::string::npos) {
    static const Pattern rank_tags(R"(\[[\w@.,-]{1,80}\]<std(?:out|err)>:)");
    RE2::GlobalReplace(&text, rank_tags, "");
  }
  return text;
}

}  // namespace overrun
