#include <Kokkos_Core.hpp>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <thread>

// A stand-in for a project's gtest program, for the tracer's tests and benchmark.
namespace demo::detail {

template <typename Scalar, typename View>
struct Scale {
  struct Tag {};
  KOKKOS_FUNCTION void operator()(Tag, int i) const { values(i) *= 2; }
  View values;
};

void run(const std::string& filter) {
  const Kokkos::View<double*> values("values", 1000);
  using Functor = Scale<double, Kokkos::View<double*>>;
  for (int i = 0; i < 3; ++i)
    Kokkos::parallel_for(Kokkos::RangePolicy<Functor::Tag>(0, 1000), Functor{values});
  Kokkos::deep_copy(Kokkos::View<double*, Kokkos::HostSpace>("host_values", 1000), values);
  if (filter == "Demo.throws") {
    try {
      Kokkos::deep_copy(Kokkos::View<double*>("too_short", 1), values);
    } catch (const std::runtime_error& error) {
      std::puts(error.what());
    }
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  if (filter == "Demo.illegal") {
    // From memory, so that the compiler cannot know the address.
    const Kokkos::View<double**> pointers("pointers", 1, 1);
    Kokkos::parallel_for(
        "planted_illegal_access", 1, KOKKOS_LAMBDA(int i) {
          *reinterpret_cast<volatile int*>(static_cast<std::size_t>(pointers(i, 0)) + 8) = 1;
        });
  } else if (filter == "Demo.hang") {
    Kokkos::parallel_for(
        "endless", 1, KOKKOS_LAMBDA(int) {
          while (*static_cast<volatile double*>(values.data()) == 0) {
          }
        });
  } else if (filter == "Demo.many") {
    constexpr int launches = 1'000'000;
    const std::string label(300, 'k');
    const Kokkos::Timer timer;
    for (int i = 0; i < launches; ++i)
      Kokkos::parallel_for(
          label, 1, KOKKOS_LAMBDA(int k) { values(k) += 1; });
    std::printf("microseconds a kernel: %f\n", timer.seconds() * 1e6 / launches);
  }
  Kokkos::fence();
}

}  // namespace demo::detail

int main(int argc, char** argv) {
  const std::string last = argv[argc - 1];
  const Kokkos::ScopeGuard kokkos(argc, argv);
  demo::detail::run(last.substr(last.find('=') + 1));
}
