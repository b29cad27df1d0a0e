#pragma once

#include "model/run.hpp"

namespace overrun {

/// From the console or the XML reporter of either version. Empty if nothing in the output is
/// Catch2's. The number of cases is announced only where it proves that no section is among them.
std::optional<CaseLog> read_catch2_log(std::string_view output);

}  // namespace overrun
