#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace overrun {

/// A forgiving view of a JSON value: servers leave fields out, send null, and swap numbers and
/// strings between versions. Valid while its JsonDocument lives.
class Json {
 public:
  /// A null value if there is no such field.
  Json operator[](std::string_view key) const;
  /// Whether the value is there and not null.
  explicit operator bool() const { return present_; }

  bool is_array() const;
  std::vector<Json> items() const;
  /// A string, or a number or boolean spelt out; otherwise empty.
  std::string text() const;
  /// A string's own bytes; empty for any other value.
  std::string_view view() const;
  /// The fields of several keys, in one pass.
  void pick(std::span<const std::string_view> keys, std::span<Json> values) const;
  /// A number, or a string that holds one.
  std::optional<double> number() const;
  std::optional<std::int64_t> integer() const;
  /// `true`, or a number other than 0.
  bool flag() const;

 private:
  friend class JsonDocument;
  friend struct JsonAccess;
  std::array<std::uint64_t, 2> element_{};  // simdjson's handle, kept opaque to spare its header
  bool present_ = false;
};

class JsonDocument {
 public:
  /// Throws an Error that tells a cut-off document from an HTML page and from other text.
  explicit JsonDocument(std::string_view text);
  ~JsonDocument();
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;

  /// Takes another text, in the memory of the last. False, and then empty, if that is not JSON.
  bool reparse(std::string_view text);
  Json root() const { return root_; }

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
  Json root_;
};

bool looks_like_html(std::string_view text);
/// The text as a JSON string literal.
std::string json_string(std::string_view text);

}  // namespace overrun
