#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>
#include "model/run.hpp"

namespace overrun {

/// A cleaned output with an index of its lines. Offsets are in bytes.
class OutputText {
 public:
  explicit OutputText(std::string text);

  std::string_view text() const { return text_; }
  std::size_t line_count() const { return starts_.size(); }
  std::size_t longest_line() const { return longest_; }
  /// The end of the text for a line past the last.
  std::size_t start_of(std::size_t line) const {
    return line < starts_.size() ? starts_[line] : text_.size();
  }
  std::size_t line_at(std::size_t offset) const;
  /// Without the last line end.
  std::string_view lines(std::size_t first, std::size_t last) const;
  /// In any case. Wraps round.
  std::optional<std::size_t> find(std::string_view words, std::size_t from, bool backwards) const;
  /// The start of the case that was cut or failed, else the line that matters, else the end.
  std::size_t trouble(const std::optional<CaseLog>& log) const;

 private:
  std::string text_;
  std::vector<std::uint32_t> starts_{0};
  std::size_t longest_ = 0;
};

}  // namespace overrun
