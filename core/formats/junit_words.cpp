#include "formats/junit_words.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace overrun {

std::string junit_test_name(std::string_view class_name, std::string_view name) {
  name = trim(name);
  // The xunit plugin files CTest's tests under their folder.
  if (class_name.empty() || class_name == name || class_name.starts_with("projectroot")) {
    return name.empty() ? "(unnamed)" : std::string(name);
  }
  return name.empty() ? std::string(class_name) : fmt::format("{}.{}", class_name, name);
}

bool is_junit_timeout(std::string_view message) {
  return message == "Timeout" || message.starts_with("Timeout >") ||
         message.starts_with("Failed: Timeout >") || message.ends_with(".TestTimedOutException");
}

std::string junit_output(std::string text, OutputInflater& outputs) {
  const auto bytes = trim(text).starts_with("eJ") ? decode_base64(text) : std::nullopt;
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
