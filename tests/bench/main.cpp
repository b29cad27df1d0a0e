#include "bench/benchmarks.hpp"
#include "model/text.hpp"

#include <iostream>

int main(int argc, char** argv) {
  const overrun::Names words(argv + 1, argv + argc);
  const auto name = words.empty() ? "" : words[0];
  if (name == "advice") {
    overrun::bench::advice(
        static_cast<int>(words.size() > 1 ? overrun::parse_integer(words[1]).value_or(1) : 50));
  } else if (name == "kokkos") {
    overrun::bench::kokkos();
  } else if (name == "sync") {
    overrun::bench::sync();
  } else {
    std::cerr << "usage: overrun-bench advice [SEEDS] | kokkos | sync\n";
    return 2;
  }
}
