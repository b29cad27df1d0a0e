#pragma once

#include "base/files.hpp"

// Each prints its figures beside their goals or baselines, from the same run.
namespace overrun::bench {

void advice(int seeds);
void kokkos();
void compare(int seeds);
void syncing();
void trace();
/// Ten times the input, on the axes whose name holds `axis`. Inputs are kept in `kept`, if given.
void scale(const std::string& axis, const Path& kept);
/// Times this program beside another release of it.
void against(const Path& other_program, const Path& kept);
/// `part` is all, import, logs or window. Generated caches are kept in `kept`, if that is given.
void speed(const std::string& part, const Path& kept);

}  // namespace overrun::bench
