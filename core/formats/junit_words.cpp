#include "formats/junit_words.hpp"

#include "base/base64.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace overrun {

std::string junit_test_name(std::string_view class_name, std::string_view name) {
  name = trim(name);
  // The xunit plugin files CTest's tests under their folder.
  const bool class_adds_nothing =
      class_name.empty() || class_name == name || class_name.starts_with("projectroot");
  if (class_adds_nothing && name.empty()) return "(unnamed)";
  if (class_adds_nothing) return std::string(name);
  if (name.empty()) return std::string(class_name);
  return fmt::format("{}.{}", class_name, name);
}

bool is_junit_timeout(std::string_view message) {
  return message == "Timeout" || message.starts_with("Timeout >") ||
         message.starts_with("Failed: Timeout >") || message.ends_with(".TestTimedOutException");
}

std::string junit_output(std::string text, OutputInflater& outputs) {
  constexpr std::string_view zlib_header_in_base64 = "eJ";
  if (!trim(text).starts_with(zlib_header_in_base64)) return text;
  const auto bytes = decode_base64(text);
  if (!bytes) return text;
  try {
    return outputs.inflate(*bytes);
  } catch (const PastLimit&) {
    throw;
  } catch (const Error&) {
    return text;  // it only looked compressed
  }
}

}  // namespace overrun
