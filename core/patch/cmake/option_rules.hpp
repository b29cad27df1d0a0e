#pragma once

#include "patch/cmake/rule_edit.hpp"

namespace overrun {

/// Switches an option off in one build, by a rule that is read just before the project declares it.
void write_option_rule(const std::string& option, RuleEdit& edit);

}  // namespace overrun
