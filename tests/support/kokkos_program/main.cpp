// A real gtest program on Kokkos, each of whose cases is slow in the way that it is named for.
#include <gtest/gtest.h>
#include <Kokkos_Core.hpp>

#include <chrono>
#include <thread>

namespace {

void spend(int microseconds) {
  std::this_thread::sleep_for(std::chrono::microseconds(microseconds));
}

/// It needs a backend that runs on the host.
void launch(const char* label, int microseconds) {
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, 1),
                       [=](int) { spend(microseconds); });
}

TEST(Slow, host) {
  launch("glance", 1000);
  spend(300'000);
}

TEST(Slow, copies) {
  constexpr int size = 1 << 20;
  const Kokkos::View<double*, Kokkos::HostSpace> from("from", size);
  const Kokkos::View<double*, Kokkos::HostSpace> to("to", size);
  for (int i = 0; i < 400; ++i) Kokkos::deep_copy(to, from);
}

TEST(Slow, launches) {
  for (int i = 0; i < 2000; ++i) launch("step", 10);
}

TEST(Slow, kernel_double_int_int) {
  launch("prepare", 20'000);
  launch("solve", 100'000);
}

TEST(Slow, kernel_double_int_size_t) {
  launch("prepare", 20'000);
  launch("solve", 500'000);
}

TEST(Slow, library) {
  Kokkos::Profiling::pushRegion("outer");
  Kokkos::Profiling::pushRegion("KokkosSparse::spmv[TPL_CUSPARSE,double]");
  spend(200'000);
  Kokkos::Profiling::popRegion();
  Kokkos::Profiling::popRegion();
}

TEST(Endless, kernel) {
  launch("spin", 100'000'000);
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
