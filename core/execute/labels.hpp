#pragma once

#include <string>
#include <string_view>

namespace overrun {

/// A kernel's label demangled, and without namespaces and template arguments.
std::string short_label(std::string_view label);

}  // namespace overrun
