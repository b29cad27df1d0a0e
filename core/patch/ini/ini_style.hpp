#pragma once

#include "patch/style.hpp"

namespace overrun {

/// Style `ini`: a TriBITS variable in the build's section of Trilinos's config-specs.ini.
void write_ini(const PatchItem& item, StyleContext& context);

}  // namespace overrun
