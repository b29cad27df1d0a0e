#pragma once

// Each prints its figures beside their goals or baselines, from the same run.
namespace overrun::bench {

void advice(int seeds);
void kokkos();
void sync();

}  // namespace overrun::bench
