#include "patch/cmake_script.hpp"

#include "base/error.hpp"
#include "patch/text_edit.hpp"

#include <algorithm>

namespace overrun {
namespace {

class CmakeParser {
 public:
  CmakeParser(std::string_view text, const std::string& file_name, std::size_t start)
      : text_(text), file_name_(file_name), at_(std::max(start, line_start(text, 0))) {}

  std::vector<CmakeCommand> parse() {
    static const Names openers{"if", "foreach", "while", "function", "macro", "block"};
    std::vector<CmakeCommand> commands;
    std::vector<std::size_t> blocks;
    const auto start = at_;
    for (skip_space(); at_ < text_.size(); skip_space()) {
      const auto previous_end = commands.empty() ? start : commands.back().end;
      const auto line = line_start(text_, at_);
      if (!trim(text_.substr(line, at_ - line)).empty()) fail(at_, "a command must start its line");
      const auto comment = start_of_comment(line, previous_end);
      auto& command = commands.emplace_back(read_command());
      command.comment_begin = comment;
      if (!blocks.empty()) command.block_begin = blocks.front();
      if (has(openers, command.name)) blocks.push_back(command.begin);
      if (!blocks.empty() && command.name.starts_with("end") &&
          has(openers, command.name.substr(3)))
        blocks.pop_back();
    }
    if (!blocks.empty()) fail(blocks.back(), "this block is never closed");
    return commands;
  }

 private:
  [[noreturn]] void fail(std::size_t at, std::string_view problem) const {
    throw Error("{}:{}: {}", file_name_, std::ranges::count(text_.substr(0, at), '\n') + 1,
                problem);
  }

  char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }
  static bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

  /// The start of the run of line comments that ends at `line`.
  std::size_t start_of_comment(std::size_t line, std::size_t previous_end) const {
    while (line > line_start(text_, 0)) {
      const auto above = line_start(text_, line - 1);
      if (above < std::max(previous_end, bracket_end_) ||
          !trim(text_.substr(above, line - above)).starts_with('#'))
        break;
      line = above;
    }
    return line;
  }

  /// Reads `[==[ ... ]==]` if one starts here.
  std::optional<std::string_view> read_bracket() {
    if (peek() != '[') return std::nullopt;
    const auto open = text_.find_first_not_of('=', at_ + 1);
    if (open == std::string_view::npos || text_[open] != '[') return std::nullopt;
    const auto closer = "]" + std::string(open - at_ - 1, '=') + "]";
    const auto close = text_.find(closer, open + 1);
    if (close == std::string_view::npos) fail(at_, "this bracket is never closed");
    bracket_end_ = at_ = close + closer.size();
    return text_.substr(open + 1, close - open - 1);
  }

  void skip_space() {
    while (is_space(peek()) || peek() == '#') {
      if (text_[at_++] == '#' && !read_bracket()) at_ = line_end(text_, at_);
    }
  }

  void skip_quoted() {
    const auto begin = at_++;
    while (at_ < text_.size() && peek() != '"') at_ += peek() == '\\' ? 2 : 1;
    if (at_ >= text_.size()) fail(begin, "this quote is never closed");
    ++at_;
  }

  CmakeArgument read_argument() {
    const auto begin = at_;
    if (const auto content = read_bracket()) return {std::string(*content), begin, at_};
    if (peek() == '"') {
      skip_quoted();
      const auto content = text_.substr(begin + 1, at_ - begin - 2);
      return {replace_all(replace_all(content, "\\\r\n", ""), "\\\n", ""), begin, at_};
    }
    while (at_ < text_.size() && !is_space(peek()) && peek() != '(' && peek() != ')' &&
           peek() != '#') {
      if (peek() == '"') {
        skip_quoted();
      } else {
        at_ = std::min(at_ + (peek() == '\\' ? 2 : 1), text_.size());
      }
    }
    return {std::string(text_.substr(begin, at_ - begin)), begin, at_};
  }

  CmakeCommand read_command() {
    CmakeCommand command{.begin = at_};
    while (is_word_char(peek())) ++at_;
    command.name = lower(text_.substr(command.begin, at_ - command.begin));
    while (peek() == ' ' || peek() == '\t') ++at_;
    if (command.name.empty() || peek() != '(') fail(command.begin, "this is not a CMake command");
    for (int depth = 0; command.end == 0; skip_space()) {
      if (at_ >= text_.size()) fail(command.begin, "this command is never closed");
      if (peek() != '(' && peek() != ')') {
        command.arguments.push_back(read_argument());
        continue;
      }
      depth += peek() == '(' ? 1 : -1;
      ++at_;
      if (depth == 0) command.end = at_;
    }
    return command;
  }

  std::string_view text_;
  const std::string& file_name_;
  std::size_t at_;
  std::size_t bracket_end_ = 0;
};

}  // namespace

std::vector<CmakeCommand> parse_cmake(std::string_view text, const std::string& file_name,
                                      std::size_t start) {
  return CmakeParser(text, file_name, start).parse();
}

std::string cmake_literal(std::string_view text) {
  std::string level = "=";
  while (contains(text, "]" + level)) level += '=';
  return fmt::format("[{0}[{1}]{0}]", level, text);
}

}  // namespace overrun
