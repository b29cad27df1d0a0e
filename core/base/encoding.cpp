#include "base/encoding.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <simdjson.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace overrun {
namespace {

using Converter = icu::LocalUConverterPointer;

/// It stops at the first bad byte, until it is given another callback.
Converter open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  Converter converter(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  if (U_FAILURE(status)) throw Error("cannot be read as {}: {}", encoding, u_errorName(status));
  return converter;
}

std::string convert_to_utf8(std::string_view bytes, const Converter& from) {
  const auto utf8 = open_converter("UTF-8");
  std::array<UChar, 1024> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_written = pivot.data();
  std::array<char, 4096> piece{};
  std::string text;
  text.reserve(bytes.size() + piece.size());
  const char* source = bytes.data();
  UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
  while (status == U_BUFFER_OVERFLOW_ERROR) {
    status = U_ZERO_ERROR;
    char* piece_end = piece.data();
    ucnv_convertEx(utf8.getAlias(), from.getAlias(), &piece_end, piece.data() + piece.size(),
                   &source, bytes.data() + bytes.size(), pivot.data(), &pivot_read, &pivot_written,
                   pivot.data() + pivot.size(), /*reset=*/false, /*flush=*/true, &status);
    text.append(piece.data(), piece_end);
  }
  if (U_SUCCESS(status)) return text;
  status = U_ZERO_ERROR;
  throw Error("is damaged {} near byte {}", ucnv_getName(from.getAlias(), &status),
              source - bytes.data());
}

/// ICU calls this for each run of up to three bytes that is not UTF-8.
void read_as_windows_1252(const void* /*context*/, UConverterToUnicodeArgs* output,
                          const char* bytes, std::int32_t length, UConverterCallbackReason reason,
                          UErrorCode* status) {
  if (reason == UCNV_RESET || reason == UCNV_CLOSE || reason == UCNV_CLONE) return;
  thread_local const auto windows_1252 = open_converter("windows-1252");
  std::array<UChar, 8> characters{};
  *status = U_ZERO_ERROR;
  const auto count = ucnv_toUChars(windows_1252.getAlias(), characters.data(), characters.size(),
                                   bytes, length, status);
  ucnv_cbToUWriteUChars(output, characters.data(), count, 0, status);
}

/// Nearly all input is, and simdjson tells that many times faster than ICU converts.
bool is_utf8_without_nuls(std::string_view bytes) {
  constexpr std::size_t block_bytes = 16 << 10;  // so the second look at a block finds it in cache
  while (!bytes.empty()) {
    auto size = std::min(block_bytes, bytes.size());
    while (size < bytes.size() && continues_a_character(bytes[size])) ++size;
    const auto block = bytes.substr(0, size);
    if (!simdjson::validate_utf8(block) || block.find('\0') != std::string_view::npos) return false;
    bytes.remove_prefix(size);
  }
  return true;
}

/// ICU's guesses among the 8-bit encodings are not used: a few names in a log are too little for
/// its statistics, and one stray byte would make it misread all the UTF-8 around that.
std::string detect_encoding(std::string_view bytes) {
  constexpr std::size_t head_bytes = 32;  // ICU looks no further for UTF-16
  constexpr int certain = 100;
  const auto head_size = static_cast<std::int32_t>(std::min(bytes.size(), head_bytes));
  UErrorCode status = U_ZERO_ERROR;
  if (const char* marked = ucnv_detectUnicodeSignature(bytes.data(), head_size, nullptr, &status))
    return marked;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), head_size, &status);
  const auto* match = ucsdet_detect(detector.getAlias(), &status);
  if (match != nullptr && ucsdet_getConfidence(match, &status) == certain) {
    std::string name = ucsdet_getName(match, &status);
    if (name.starts_with("UTF-16")) return name;
  }
  return "UTF-8";
}

}  // namespace

std::string repair_utf8(std::string bytes) {
  if (is_utf8_without_nuls(bytes)) return bytes;
  const auto utf8 = open_converter("UTF-8");
  UErrorCode status = U_ZERO_ERROR;
  ucnv_setToUCallBack(utf8.getAlias(), read_as_windows_1252, nullptr, nullptr, nullptr, &status);
  auto text = convert_to_utf8(bytes, utf8);
  std::erase(text, '\0');
  return text;
}

std::string to_utf8(std::string bytes) {
  const auto encoding = detect_encoding(bytes);
  if (encoding != "UTF-8") bytes = convert_to_utf8(bytes, open_converter(encoding));
  constexpr std::string_view byte_order_mark = "\uFEFF";
  while (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
  return repair_utf8(std::move(bytes));
}

}  // namespace overrun
