#pragma once

#include "model/run.hpp"

namespace overrun {

/// From its console or XML log. Empty if nothing in the output is Boost.Test's. A case's name is
/// its path below the module: `Suite/case`.
std::optional<CaseLog> read_boost_log(std::string_view output);

}  // namespace overrun
