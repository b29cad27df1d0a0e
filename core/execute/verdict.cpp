#include "execute/verdict.hpp"

#include "base/pattern.hpp"

#include <algorithm>

namespace overrun {
namespace {

/// CMake's expressions have no counts in braces and no classes such as `\d`, and their dot takes a
/// line end too.
std::string from_cmake_expression(std::string_view expression) {
  std::string result = "(?s)";
  bool is_in_brackets = false;
  for (std::size_t i = 0; i < expression.size(); ++i) {
    const char c = expression[i];
    if (is_in_brackets) {
      const bool is_first = result.ends_with('[') || result.ends_with("[^");
      is_in_brackets = c != ']' || (is_first && !result.ends_with("\\["));
      if (c == '\\' || c == '[') result += '\\';
      result += c;
    } else if (c == '\\' && i + 1 < expression.size()) {
      result += RE2::QuoteMeta(std::string(1, expression[++i]));
    } else {
      is_in_brackets = c == '[';
      if (c == '{' || c == '}') result += '\\';
      result += c;
    }
  }
  return result;
}

bool matches_any(const Names& expressions, std::string_view output) {
  return std::ranges::any_of(expressions, [&](const std::string& expression) {
    return Pattern(from_cmake_expression(expression).c_str()).find(output);
  });
}

}  // namespace

Status ctest_verdict(const ListedTest& test, const LocalResult& run) {
  if (run.is_out_of_time) return Status::timeout;
  if (run.end.signal != 0) return Status::failed;
  if (test.skip_code == run.end.code || matches_any(test.skip_patterns, run.output))
    return Status::skipped;
  bool succeeded = run.end.code == 0;
  if (!test.pass_patterns.empty()) succeeded = matches_any(test.pass_patterns, run.output);
  if (matches_any(test.fail_patterns, run.output)) succeeded = false;
  return succeeded != test.must_fail ? Status::passed : Status::failed;
}

}  // namespace overrun
