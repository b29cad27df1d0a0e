#pragma once

#include "base/progress.hpp"

namespace overrun {

/// "Timing spmv: 3 of 9, about 2 min left".
std::string progress_text(const Progress& progress);

}  // namespace overrun
