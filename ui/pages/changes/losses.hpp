#pragma once

#include "shell/session.hpp"
#include "widgets/theme.hpp"

namespace overrun::ui {

struct Loss {
  QString text;
  bool needs_a_look = false;
};

/// What no longer runs after these changes: first in sum, and then what the user should weigh.
std::vector<Loss> losses_of(const std::vector<PatchItem>& items, const Session& session);

}  // namespace overrun::ui
