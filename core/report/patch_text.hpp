#pragma once

#include "patch/patch.hpp"

namespace overrun {

/// The comments and the commit message of a patch.
PatchWording patch_wording();

}  // namespace overrun
