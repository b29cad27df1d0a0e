#include "model/change.hpp"

#include <algorithm>
#include <array>

namespace overrun {
namespace {

constexpr std::array<std::string_view, 8> action_names{"watch",        "investigate", "disable",
                                                       "split",        "run_serial",  "raise_limit",
                                                       "disable_test", "disable_type"};

}  // namespace

std::string_view name_of(Action action) {
  return action_names.at(static_cast<std::size_t>(action));
}

std::optional<Action> action_named(std::string_view name) {
  const auto* found = std::ranges::find(action_names, name);
  if (found == action_names.end()) return std::nullopt;
  return static_cast<Action>(found - action_names.begin());
}

}  // namespace overrun
