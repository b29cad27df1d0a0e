#pragma once

#include "model/run.hpp"

namespace overrun {

/// From its console or XML reporter. Empty if nothing in the output is doctest's.
std::optional<CaseLog> read_doctest_log(std::string_view output);

}  // namespace overrun
