#pragma once

#include "patch/cmake/rule_edit.hpp"

namespace overrun {

/// Splits a test, splits one of its parts further, or replaces its shards.
void write_split_rules(const Split& split, RuleEdit& edit);

}  // namespace overrun
