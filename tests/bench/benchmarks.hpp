#pragma once

#include "base/files.hpp"

// Each prints its figures beside their goals or baselines, from the same run.
namespace overrun::bench {

void advice(int seeds);
void kokkos();
void compare(int seeds);
void syncing();
void trace();
/// `part` is all, import, logs or window. Generated caches are kept in `kept`, if that is given.
void speed(const std::string& part, const Path& kept);

}  // namespace overrun::bench
