#pragma once

#include <cstddef>
#include <functional>

namespace overrun {

/// Calls `work` for each index below `count`, on several cores and in any order. Once a call has
/// thrown no other begins, and the exception leaves here.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace overrun
