#include "frameworks/gtest/gtest_framework.hpp"

#include "frameworks/gtest/gtest_filter.hpp"
#include "frameworks/gtest/gtest_log.hpp"
#include "frameworks/type_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace overrun {
namespace {

/// The arguments of `<a, b<c, d>>`, or the text itself if it has no brackets around it.
Names template_arguments(std::string_view text) {
  if (!text.starts_with('<') || !text.ends_with('>')) return {std::string(text)};
  Names arguments{""};
  int depth = 0;
  for (const char c : text.substr(1, text.size() - 2)) {
    depth += static_cast<int>(c == '<') - static_cast<int>(c == '>');
    if (c == ',' && depth == 0) {
      arguments.emplace_back();
    } else if (c != ' ' || !arguments.back().empty()) {
      arguments.back() += c;
    }
  }
  return arguments;
}

/// Takes the type off a typed suite: `Csr/3`, `Cg/double`, `Csr/<float, long>`.
std::string_view take_suite_types(std::string_view suite, CaseName& parts) {
  const auto slash = suite.rfind('/');
  if (slash == std::string_view::npos) return suite;
  const auto tail = suite.substr(slash + 1);
  if (!all_digits(tail) && !take_cpp_types(template_arguments(tail), parts)) return suite;
  parts.instantiated = true;
  return suite.substr(0, slash);
}

class Gtest final : public TestFramework {
 public:
  Framework id() const override { return Framework::gtest; }
  std::string_view name() const override { return "gtest"; }

  std::optional<CaseLog> read_log(std::string_view output, bool truncated) const override {
    auto log = read_gtest_log(output, truncated);
    if (log.framework == Framework::none) return std::nullopt;
    return log;
  }

  bool announces_cases() const override { return true; }

  std::optional<std::string_view> failing_case_output(std::string_view output) const override {
    for (auto at = output.find(gtest_start_marker); at != std::string_view::npos;) {
      const auto next = output.find(gtest_start_marker, at + 1);
      const auto part = output.substr(at, next - at);
      const bool never_ended = next == std::string_view::npos && !contains(part, "[       OK ] ") &&
                               !contains(part, "[  SKIPPED ] ");
      if (never_ended || contains(part, "[  FAILED  ] ")) return part;
      at = next;
    }
    return std::nullopt;
  }

  std::optional<std::size_t> find_case(std::string_view output,
                                       std::string_view name) const override {
    const auto at = output.find(fmt::format("{}{}\n", gtest_start_marker, name));
    if (at == std::string_view::npos) return std::nullopt;
    return at;
  }

  std::optional<int> rounds_in(std::string_view command) const override {
    constexpr std::string_view flag = "--gtest_repeat=";
    const auto at = command.rfind(flag);
    if (at == std::string_view::npos) return std::nullopt;
    const auto value = command.substr(at + flag.size());
    const auto rounds = parse_integer(value.substr(0, value.find_first_not_of("0123456789")));
    if (rounds < 1 || rounds > std::numeric_limits<int>::max()) return std::nullopt;
    return static_cast<int>(*rounds);
  }

  /// `Suite.Case`, where the types are in the suite or else in the case.
  std::optional<CaseName> split_name(std::string_view name) const override {
    const auto dot = name.find('.');
    if (dot == std::string_view::npos) return std::nullopt;
    CaseName parts;
    const auto suite = take_suite_types(name.substr(0, dot), parts);
    const auto rest = name.substr(dot + 1);
    // What follows a slash is a value parameter, which makes another family.
    const auto slash = std::min(rest.find('/'), rest.size());
    std::string own(rest.substr(0, slash));
    if (!parts.instantiated) own = take_type_words(own, IntegerRoles::by_position, parts);
    parts.family = fmt::format("{}.{}{}", suite, own, rest.substr(slash));
    return parts;
  }

  std::string_view filter_flag() const override { return gtest_filter_flag; }

  std::unique_ptr<CaseFilter> read_filter(std::string_view text) const override {
    return std::make_unique<GtestFilter>(text);
  }

  std::optional<std::size_t> most_exclusions() const override { return std::nullopt; }

  std::optional<std::string> select_argument(std::string_view name) const override {
    return std::string(gtest_filter_flag) + gtest_pattern(name);
  }

  bool can_split() const override { return true; }

  std::string shard_settings(int count) const override {
    return fmt::format("GTEST_TOTAL_SHARDS={} GTEST_SHARD_INDEX=0..{}", count, count - 1);
  }
};

}  // namespace

const TestFramework& gtest_framework() {
  static const Gtest framework;
  return framework;
}

}  // namespace overrun
