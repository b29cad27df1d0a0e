// Markdown to paste into an issue tracker.
#pragma once

#include "advice/advice.hpp"
#include "failures/failure_groups.hpp"

namespace overrun {

std::string issue_text(const FailureGroup& group);
std::string issue_text(const Advice& advice);

}  // namespace overrun
