#include "frameworks/frameworks.hpp"

#include "base/bytes.hpp"
#include "frameworks/gtest/gtest_framework.hpp"
#include "frameworks/teuchos/teuchos_framework.hpp"
#include "frameworks/type_names.hpp"

#include <array>

namespace overrun {

std::span<const TestFramework* const> all_frameworks() {
  // Where an output or a name fits two, the first has it.
  static const std::array frameworks{
      &gtest_framework(),
      &teuchos_framework(),
  };
  return frameworks;
}

const TestFramework* framework_with(Framework id) {
  for (const auto* framework : all_frameworks()) {
    if (framework->id() == id) return framework;
  }
  return nullptr;
}

const TestFramework* framework_filtered_by(std::string_view command) {
  for (const auto* framework : all_frameworks()) {
    if (contains(command, framework->filter_flag())) return framework;
  }
  return nullptr;
}

const TestFramework* framework_naming(std::string_view case_name) {
  for (const auto* framework : all_frameworks()) {
    if (framework->split_name(case_name)) return framework;
  }
  return nullptr;
}

bool is_truncated(std::string_view output) {
  return contains(output, "test output was removed since it exceeds") ||
         contains(output, "...[truncated ");
}

CaseLog read_case_log(std::string_view raw_output) {
  std::string cleaned;
  auto output = raw_output;
  if (!is_clean_output(raw_output)) {
    cleaned = clean_output(std::string(raw_output));
    output = cleaned;
  }
  const bool truncated = is_truncated(output);
  for (const auto* framework : all_frameworks()) {
    if (auto log = framework->read_log(output, truncated)) {
      log->truncated = truncated;
      return std::move(*log);
    }
  }
  return {.truncated = truncated};
}

std::string_view failing_case_output(std::string_view output) {
  for (const auto* framework : all_frameworks()) {
    if (const auto part = framework->failing_case_output(output)) return *part;
  }
  return output;
}

CaseName split_case_name(std::string_view name) {
  for (const auto* framework : all_frameworks()) {
    if (auto parts = framework->split_name(name)) return std::move(*parts);
  }
  CaseName parts;
  parts.family = take_type_words(name, IntegerRoles::by_position, parts);
  return parts;
}

std::unique_ptr<CaseFilter> read_filter(Framework id, std::string_view command,
                                        std::string_view text) {
  const auto* framework = framework_with(id);
  if (framework == nullptr) framework = framework_filtered_by(command);
  // With no sign of a filter, any framework's empty one says that everything runs.
  if (framework == nullptr) return all_frameworks().front()->read_filter("");
  return framework->read_filter(text);
}

std::optional<std::string> filter_in_command(std::string_view command) {
  const auto* framework = framework_filtered_by(command);
  if (framework == nullptr) return std::nullopt;
  const auto at = command.rfind(framework->filter_flag());
  const bool quoted = at > 0 && command[at - 1] == '"';
  const auto value = command.substr(at + framework->filter_flag().size());
  return std::string(value.substr(0, value.find_first_of(quoted ? "\"" : "\" \n")));
}

}  // namespace overrun
