#include "failures/error_text.hpp"
#include <array>
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "timing/parameters.hpp"

namespace overrun::error_text {
namespace {

bool is_framework_marker(std::string_view line) {
  return line.starts_with("[  ") || line.starts_with("[ RUN") || line.starts_with("----- End");
}

}  // namespace

std::optional<std::string_view> from_line_with(std::string_view text, const Pattern& pattern) {
  re2::StringPiece match;
  if (!pattern.Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, &match, 1))
    return std::nullopt;
  const auto at = static_cast<std::size_t>(match.data() - text.data());
  const auto start = text.substr(0, at).rfind('\n') + 1;
  if (at - start > parameters::failures::longest_lead_in) return text.substr(at);
  return text.substr(start);
}

std::string first_lines(std::string_view text, int count) {
  Names lines;
  while (!text.empty() && std::ssize(lines) < count) {
    const auto line = trim(take_line(text));
    if (is_framework_marker(line) && !lines.empty()) break;
    if (!line.empty()) lines.push_back(shortened(line, parameters::failures::longest_line));
  }
  return join(lines, " ");
}

std::string first_line(std::string_view text) {
  return first_lines(text, 1);
}

std::string without_durations(std::string text) {
  static const Pattern duration(R"(\b\d+(?:\.\d+)?( ?(?:us|ms|s|sec|seconds))\b)");
  RE2::GlobalReplace(&text, duration, "…\\1");
  return text;
}

std::string gpu_error(std::string_view text) {
  static const Pattern name(
      R"(\b((?:cuda|hip)Error[A-Z]\w+|CU(?:DA|BLAS|SPARSE)_(?:ERROR|STATUS)_\w+))");
  static const std::array<std::pair<const char*, const char*>, 4> spelt_out{
      {{"illegal memory access", "cudaErrorIllegalAddress"},
       {"unspecified launch failure", "cudaErrorLaunchFailure"},
       {"too many resources requested", "cudaErrorLaunchOutOfResources"},
       {"device-side assert triggered", "cudaErrorAssert"}}};
  auto line = first_line(text);
  if (std::string found; name.find(line, &found)) return found;
  for (const auto& [words, error] : spelt_out) {
    if (!contains(line, words)) continue;
    if (contains(lower(line), "hip")) return replace_all(error, "cuda", "hip");
    return error;
  }
  return line;
}

std::string fatal_exception(std::string_view text) {
  static const Pattern category("An exception of category '([^']*)'");
  static const Pattern module(
      R"((?:Calling method for|Constructing) module:? (?:class=)?([\w:@]+))");
  static const Pattern gpu(R"((?:cuda|hip)Error[A-Z]\w+)");
  constexpr std::string_view heading = "Exception Message:";
  const auto block = text.substr(
      0, std::min(text.find("----- End Fatal"), parameters::failures::longest_exception_block));
  std::string kind;
  std::string where;
  category.find(block, &kind);
  module.find(block, &where);
  std::string_view message;
  if (const auto at = block.find(heading); at != std::string_view::npos)
    message = block.substr(at + heading.size());

  auto title = "Fatal exception " + kind;
  if (!where.empty()) title += " in " + where;
  if (const auto error = from_line_with(message, gpu)) return title + ": " + gpu_error(*error);
  return title + ": " + first_lines(message, 2);
}

std::string sanitizer_summary(std::string_view text) {
  static const Pattern summary(R"((?m)^SUMMARY: \w+Sanitizer)");
  return first_line(from_line_with(text, summary).value_or(text));
}

std::string thrown_in_gtest(std::string_view text) {
  static const Pattern description(R"re((?s)description "(.*?)(?:" thrown|$))re");
  auto what = first_lines(text, 2);
  description.find(std::string(what), &what);
  return what.substr(0, what.find(" Traceback functionality"));
}

std::string uncaught_exception(std::string_view text) {
  static const Pattern what(R"(what\(\):\s*(.*))");
  if (std::string message; what.find(first_lines(text, 2), &message)) return message;
  return first_line(text);
}

std::string gtest_assertion(std::string_view text) {
  static const Pattern place(R"(([^/\\\s]+?)(?::\d+: Failure|\(\d+\): error:)(.*))");
  static const Pattern value(R"(^(?:Which is|Actual):|evaluates to)");
  std::string file;
  std::string words;
  place.find(first_line(take_line(text)), &file, &words);
  for (int count = 0; count < parameters::failures::assertion_lines && !text.empty(); ++count) {
    const auto line = trim(take_line(text));
    if (line.empty() || line.starts_with('[') || line.ends_with(": Failure")) break;
    if (!value.find(line)) words += " " + shortened(line, parameters::failures::longest_line);
  }
  return file + ":" + words;
}

std::string teuchos_throw(std::string_view text) {
  const auto lines = first_lines(text, 2);
  return lines.substr(0, lines.find("\" thrown in "));
}

std::string with_file_name(std::string_view text) {
  static const Pattern folders(R"([^\s"'(]*/([^/\s]+:\d))");
  auto line = first_line(text);
  RE2::GlobalReplace(&line, folders, R"(\1)");
  return line;
}

std::string kokkos_error(std::string_view text) {
  static const Pattern amount(R"(\d[\d.]* ?(?:[KMGT]i?B?|B)\b)");
  auto line = first_line(text);
  if (line.ends_with(':')) line = first_lines(text, 2);
  RE2::GlobalReplace(&line, amount, "N");
  return line;
}

std::string missing_library(std::string_view text) {
  return first_line(text.substr(text.find("error while")));
}

}  // namespace overrun::error_text
