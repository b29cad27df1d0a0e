#pragma once

#include "patch/plan.hpp"

// The checkout and the style that the user chose. The advice depends on them, so a session reads
// them when it starts. Any thread may call these.
namespace overrun::ui {

PatchTarget chosen_target(bool is_sample);
void choose_checkout(bool is_sample, const Path& folder);
/// Empty for whatever fits the checkout.
void choose_style(const std::string& style);
/// Only the checkout of the user's own project outlasts the window.
void forget_passing_choices();

}  // namespace overrun::ui
