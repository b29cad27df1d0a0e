#pragma once

#include <re2/re2.h>

#include <string_view>

namespace overrun {

/// A regular expression over bytes. In RE2's UTF-8 mode, `.` would skip bytes that are not UTF-8.
class Pattern : public RE2 {
 public:
  explicit Pattern(const char* expression) : RE2(expression, RE2::Latin1) {}

  /// Searches `text` and stores the groups in `groups`.
  template <typename... Groups>
  bool find(std::string_view text, Groups*... groups) const {
    return RE2::PartialMatch(re2::StringPiece(text.data(), text.size()), *this, groups...);
  }
};

}  // namespace overrun
