#pragma once

#include "advice/follow_up.hpp"

namespace overrun {

/// What became of a saved change.
std::string follow_up_text(const FollowUp& result);
/// The same, with the test and the build.
std::string follow_up_headline(const FollowUp& result);

}  // namespace overrun
