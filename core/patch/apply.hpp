#pragma once

#include "patch/checkout.hpp"

namespace overrun {

/// Writes all edits or none, even if this process is killed meanwhile. Refuses if a file is no
/// longer as it was read.
void apply_edits(const Path& root, const std::vector<FileEdit>& edits);

}  // namespace overrun
