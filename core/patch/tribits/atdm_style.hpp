#pragma once

#include "patch/style.hpp"

namespace overrun {

/// Style `atdm`: a TriBITS variable in the build's tweak file.
void write_atdm(const PatchItem& item, StyleContext& context);

}  // namespace overrun
