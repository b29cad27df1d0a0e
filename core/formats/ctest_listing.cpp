#include "formats/ctest_listing.hpp"

#include "formats/json.hpp"

#include <cstdlib>

namespace overrun {
namespace {

Names texts_of_list(const Json& list) {
  Names texts;
  for (const auto& item : list.items()) texts.push_back(item.text());
  return texts;
}

std::string present_value(const Environment& environment, const std::string& name) {
  if (const auto set = environment.find(name); set != environment.end())
    return set->second.value_or("");
  const char* inherited = std::getenv(name.c_str());
  return inherited != nullptr ? inherited : "";
}

/// For `string_append`, `path_list_prepend` and their like.
std::string extended(const std::string& present, std::string_view operation,
                     const std::string& value) {
  std::string separator;
  if (!present.empty() && operation.starts_with("path_list")) separator = ":";
  if (!present.empty() && operation.starts_with("cmake_list")) separator = ";";
  if (operation.ends_with("prepend")) return value + separator + present;
  return present + separator + value;
}

/// Each entry is `NAME=OPERATION:VALUE`.
Environment modified(const Environment& plain, const Names& entries) {
  auto environment = plain;
  for (const auto& entry : entries) {
    const auto equals = entry.find('=');
    const auto colon = entry.find(':', equals);
    if (colon == std::string::npos) continue;
    const auto name = entry.substr(0, equals);
    const auto operation = entry.substr(equals + 1, colon - equals - 1);
    const auto value = entry.substr(colon + 1);
    if (operation == "reset") {
      environment.erase(name);
      if (plain.contains(name)) environment[name] = plain.at(name);
    } else if (operation == "unset") {
      environment[name] = std::nullopt;
    } else if (operation == "set") {
      environment[name] = value;
    } else {
      environment[name] = extended(present_value(environment, name), operation, value);
    }
  }
  return environment;
}

ListedTest read_listed_test(const Json& entry) {
  std::map<std::string, Json> properties;
  for (const auto& property : entry["properties"].items())
    properties[property["name"].text()] = property["value"];
  const auto list = [&](const char* name) { return texts_of_list(properties[name]); };

  Environment plain;
  for (const auto& setting : list("ENVIRONMENT")) {
    const auto equals = setting.find('=');
    auto& value = plain[setting.substr(0, equals)];
    if (equals != std::string::npos) value = setting.substr(equals + 1);
  }
  auto limit = properties["TIMEOUT"].number();
  if (limit <= 0) limit.reset();
  return {.name = entry["name"].text(),
          .command = texts_of_list(entry["command"]),
          .environment = modified(plain, list("ENVIRONMENT_MODIFICATION")),
          .directory = properties["WORKING_DIRECTORY"].text(),
          .limit = limit,
          .is_disabled = properties["DISABLED"].flag(),
          .required_fixtures = list("FIXTURES_REQUIRED"),
          .sets_up = list("FIXTURES_SETUP"),
          .cleans_up = list("FIXTURES_CLEANUP"),
          .depends_on = list("DEPENDS"),
          .pass_patterns = list("PASS_REGULAR_EXPRESSION"),
          .fail_patterns = list("FAIL_REGULAR_EXPRESSION"),
          .skip_patterns = list("SKIP_REGULAR_EXPRESSION"),
          .skip_code = properties["SKIP_RETURN_CODE"].integer(),
          .must_fail = properties["WILL_FAIL"].flag()};
}

}  // namespace

std::vector<ListedTest> read_ctest_listing(std::string_view json) {
  const JsonDocument document(json);
  std::vector<ListedTest> tests;
  for (const auto& entry : document.root()["tests"].items())
    tests.push_back(read_listed_test(entry));
  return tests;
}

}  // namespace overrun
