#include "frameworks/gtest/gtest_framework.hpp"

#include "frameworks/gtest/gtest_filter.hpp"
#include "frameworks/gtest/gtest_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace overrun {
namespace {

/// A suite stands on a line of its own, and its cases follow indented. Either may have a comment.
Names listed_gtest_cases(std::string_view output) {
  Names cases;
  std::string suite;
  while (!output.empty()) {
    auto line = take_line(output);
    line = line.substr(0, line.find("  # "));
    if (!line.starts_with("  ")) {
      suite = line.ends_with('.') ? line : "";
    } else if (!suite.empty() && !contains(trim(line), " ")) {
      cases.push_back(suite + std::string(trim(line)));
    }
  }
  return cases;
}

bool is_disabled_case(const std::string& name) {
  return name.starts_with("DISABLED_") || contains(name, ".DISABLED_") ||
         contains(name, "/DISABLED_");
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

  /// `Suite.Case`. A typed suite is `Suite/3` or `Suite/<float, long>`, and gtest_discover_tests
  /// makes `Suite.Case<float>` of it.
  std::optional<NameLayout> lay_out(std::string_view name) const override {
    const auto dot = name.find('.');
    if (dot == std::string_view::npos) return std::nullopt;
    const auto suite = name.substr(0, dot);
    const auto slash = suite.rfind('/');
    NameLayout layout{.head = std::string(suite.substr(0, slash)), .middle = "."};
    if (slash != std::string_view::npos && all_digits(suite.substr(slash + 1))) {
      layout.position = suite.substr(slash + 1);
    } else if (slash != std::string_view::npos) {
      layout.label = suite.substr(slash + 1);
      layout.label_separator = "/";
    }
    const auto rest = name.substr(dot + 1);
    const auto end = std::min(rest.find_first_of("/<"), rest.size());
    layout.words = rest.substr(0, end);
    // What follows a slash is a value parameter, which makes another family.
    auto& behind = rest.substr(end).starts_with('<') ? layout.type : layout.tail;
    behind = rest.substr(end);
    return layout;
  }

  bool prints_filter() const override { return true; }
  std::string_view filter_flag() const override { return gtest_filter_flag; }

  std::unique_ptr<CaseFilter> read_filter(std::string_view text) const override {
    return std::make_unique<GtestFilter>(text);
  }

  std::optional<std::string> pattern_for(std::string_view name) const override {
    return gtest_pattern(name);
  }

  std::optional<std::string> shard_settings(int count) const override {
    return fmt::format("GTEST_TOTAL_SHARDS={} GTEST_SHARD_INDEX=0..{}", count, count - 1);
  }

  Names marks_in_programs() const override { return {"N7testing4TestE", "GTEST_TOTAL_SHARDS"}; }

  ProgramCall listing_call(ProgramCall own) const override {
    drop_results_file(own);
    own.append({"--gtest_list_tests"});
    return own;
  }

  /// The list has the disabled cases too, and those of all shards.
  Names read_listing(std::string_view output, const ProgramCall& own) const override {
    auto listed = listed_gtest_cases(output);
    if (!contains(own.command(), "--gtest_also_run_disabled_tests"))
      std::erase_if(listed, is_disabled_case);
    const auto shards = parse_integer(own.variable("GTEST_TOTAL_SHARDS")).value_or(1);
    if (shards <= 1) return listed;
    const auto index = parse_integer(own.variable("GTEST_SHARD_INDEX"));
    Names dealt;
    for (std::int64_t i = 0; i < std::ssize(listed); ++i) {
      if (i % shards == index) dealt.push_back(listed[static_cast<std::size_t>(i)]);
    }
    return dealt;
  }

  std::optional<ProgramCall> call_for_cases(const Names& names, ProgramCall own) const override {
    drop_results_file(own);
    own.drop_starting_with({std::string(gtest_filter_flag), "--gtest_brief", "--gtest_print_time"});
    own.unset({"GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX", "GTEST_BRIEF", "GTEST_PRINT_TIME"});
    Names patterns;
    std::ranges::transform(names, std::back_inserter(patterns), gtest_pattern);
    own.append({std::string(gtest_filter_flag) + join(patterns, ":")});
    return own;
  }

  void drop_results_file(ProgramCall& call) const override {
    call.drop_starting_with({"--gtest_output="});
    call.unset({"GTEST_OUTPUT"});
  }
};

}  // namespace

const TestFramework& gtest_framework() {
  static const Gtest framework;
  return framework;
}

}  // namespace overrun
