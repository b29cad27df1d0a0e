#include "formats/json.hpp"

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

#include <simdjson.h>

#include <bit>
#include <cmath>

namespace overrun {

using Element = simdjson::dom::element;

struct JsonAccess {
  static Element element(const Json& json) { return std::bit_cast<Element>(json.element_); }
  static Json wrap(Element element) {
    Json json;
    json.element_ = std::bit_cast<decltype(json.element_)>(element);
    json.present_ = !element.is_null();
    return json;
  }
  template <typename T>
  static std::optional<T> get(const Json& json) {
    T value{};
    if (!json || element(json).get(value) != simdjson::SUCCESS) return std::nullopt;
    return value;
  }
};

Json Json::operator[](std::string_view key) const {
  Element field;
  if (!present_ || JsonAccess::element(*this)[key].get(field) != simdjson::SUCCESS) return {};
  return JsonAccess::wrap(field);
}

bool Json::is_array() const {
  return present_ && JsonAccess::element(*this).is_array();
}

std::vector<Json> Json::items() const {
  std::vector<Json> items;
  if (const auto array = JsonAccess::get<simdjson::dom::array>(*this)) {
    for (const Element item : *array) items.push_back(JsonAccess::wrap(item));
  }
  return items;
}

std::string Json::text() const {
  if (const auto text = JsonAccess::get<std::string_view>(*this)) return std::string(*text);
  if (const auto whole = JsonAccess::get<std::int64_t>(*this)) return std::to_string(*whole);
  if (const auto real = JsonAccess::get<double>(*this)) return fmt::format("{}", *real);
  if (const auto truth = JsonAccess::get<bool>(*this)) return *truth ? "true" : "false";
  return "";
}

std::string_view Json::view() const {
  return JsonAccess::get<std::string_view>(*this).value_or("");
}

void Json::pick(std::span<const std::string_view> keys, std::span<Json> values) const {
  const auto object = JsonAccess::get<simdjson::dom::object>(*this);
  if (!object) return;
  for (const auto [key, value] : *object) {
    if (const auto found = std::ranges::find(keys, key); found != keys.end())
      values[static_cast<std::size_t>(found - keys.begin())] = JsonAccess::wrap(value);
  }
}

std::optional<double> Json::number() const {
  if (const auto text = JsonAccess::get<std::string_view>(*this)) {
    if (const auto whole = parse_integer(*text)) return static_cast<double>(*whole);
    return parse_seconds(*text);
  }
  return JsonAccess::get<double>(*this);
}

std::optional<std::int64_t> Json::integer() const {
  constexpr double largest_exact = 9e15;  // a double holds every integer up to here
  const auto value = number();
  if (!value || std::abs(*value) > largest_exact) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

bool Json::flag() const {
  return JsonAccess::get<bool>(*this).value_or(number().value_or(0) != 0);
}

struct JsonDocument::Parser {
  simdjson::dom::parser dom;
  simdjson::error_code error = simdjson::SUCCESS;
};

bool JsonDocument::reparse(std::string_view text) {
  auto& [dom, error] = *parser_;
  Element root;
  error = dom.parse(text.data(), text.size()).get(root);
  if (error == simdjson::UTF8_ERROR) error = dom.parse(repair_utf8(std::string(text))).get(root);
  root_ = Json();
  if (error != simdjson::SUCCESS) return false;
  root_ = JsonAccess::wrap(root);
  return true;
}

JsonDocument::JsonDocument(std::string_view text) : parser_(std::make_unique<Parser>()) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  text = trim(text);
  if (text.empty()) throw Error("is empty");
  if (reparse(text)) return;
  const auto error = parser_->error;
  if (looks_like_html(text)) throw Error("is an HTML page, not JSON");
  if (const auto key = trim(text.substr(1)); key.starts_with("u'") || key.starts_with('\''))
    throw Error("is a Python literal, not JSON");
  if (error == simdjson::DEPTH_ERROR) throw Error("is JSON nested deeper than 1024 levels");
  if (text.starts_with('{') && !text.ends_with('}')) throw Error("is JSON that is cut off");
  throw Error("is not valid JSON, or is cut off ({})", simdjson::error_message(error));
}

JsonDocument::~JsonDocument() = default;

bool looks_like_html(std::string_view text) {
  constexpr std::size_t head_bytes = 300;
  const auto head = lower(trim(text).substr(0, head_bytes));
  return head.starts_with('<') && (contains(head, "<html") || contains(head, "<!doctype html"));
}

std::string json_string(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ') {
      literal += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      literal += c;
    }
  }
  return literal + '"';
}

}  // namespace overrun
