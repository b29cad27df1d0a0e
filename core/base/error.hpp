#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace overrun {

/// A failure whose text is one line, fit to show to the user.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

/// The request itself is wrong, whatever the data.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The input is past one of the sizes in input_limits.hpp.
class PastLimit : public Error {
 public:
  using Error::Error;
};

class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled; what had arrived is kept") {}
};

}  // namespace overrun
