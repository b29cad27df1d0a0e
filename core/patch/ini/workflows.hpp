#pragma once

#include "patch/checkout.hpp"

namespace overrun {

/// The ini sections of the jobs in Trilinos's GitHub workflows that report under this name.
Names sections_in_workflows(const std::string& build, const Checkout& checkout);

}  // namespace overrun
