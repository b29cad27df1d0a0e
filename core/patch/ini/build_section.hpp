#pragma once

#include "patch/builds.hpp"
#include "patch/checkout.hpp"
#include "patch/ini/ini_file.hpp"

namespace overrun {

/// The section that configures a build: as the policy gives it, as a submission uploaded it, as the
/// build's name holds it, or as a workflow has it. Throws InDoubt, with the likely ones, otherwise.
const IniSection& section_of(const BuildInfo& build, const IniFile& file, const Checkout& checkout);

}  // namespace overrun
