#include "frameworks/frameworks.hpp"

#include "base/bytes.hpp"
#include "frameworks/boost_test/boost_framework.hpp"
#include "frameworks/catch2/catch2_framework.hpp"
#include "frameworks/doctest/doctest_framework.hpp"
#include "frameworks/gtest/gtest_framework.hpp"
#include "frameworks/teuchos/teuchos_framework.hpp"

#include <array>

namespace overrun {
namespace {

constexpr std::string_view ctest_cut = "test output was removed since it exceeds";
constexpr std::string_view jenkins_cut = "...[truncated ";

}  // namespace

std::span<const TestFramework* const> all_frameworks() {
  // Where an output or a name fits two, the first has it.
  static const std::array frameworks{
      &gtest_framework(), &teuchos_framework(), &doctest_framework(),
      &boost_framework(), &catch2_framework(),  &catch2_v2_framework(),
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
    const auto flag = framework->filter_flag();
    if (!flag.empty() && contains(command, flag)) return framework;
  }
  return nullptr;
}

const TestFramework* framework_naming(std::string_view case_name) {
  for (const auto* framework : all_frameworks()) {
    if (framework->lay_out(case_name)) return framework;
  }
  return nullptr;
}

bool is_truncated(std::string_view output) {
  return contains(output, ctest_cut) || contains(output, jenkins_cut);
}

std::string_view before_truncation(std::string_view output) {
  const auto cut = std::min(output.find(ctest_cut), output.find(jenkins_cut));
  if (cut == std::string_view::npos) return output;
  // The note has a line of its own, and the line before it is torn.
  const auto whole_lines = [](std::string_view text) {
    return text.substr(0, text.rfind('\n') + 1);
  };
  auto before = whole_lines(output.substr(0, cut));
  if (!before.empty()) before.remove_suffix(1);
  return whole_lines(before);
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

std::optional<FailureLine> find_failure(std::string_view output) {
  for (const auto* framework : all_frameworks()) {
    if (auto failure = framework->find_failure(output)) return failure;
  }
  return std::nullopt;
}

std::unique_ptr<CaseFilter> read_filter(Framework id, std::string_view command,
                                        std::string_view text) {
  const auto* framework = framework_with(id);
  if (framework == nullptr) framework = framework_filtered_by(command);
  // With no sign of a filter, any framework's empty one says that everything runs.
  if (framework == nullptr) return all_frameworks().front()->read_filter("");
  return framework->read_filter(text);
}

std::optional<std::string> filter_in_command(std::string_view command, Framework id) {
  const auto* framework = framework_with(id);
  if (framework == nullptr) framework = framework_filtered_by(command);
  if (framework == nullptr) return std::nullopt;
  return framework->filter_in(command);
}

}  // namespace overrun
