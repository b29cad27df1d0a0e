#include <iostream>
#include "base/text.hpp"
#include "benchmarks.hpp"

int main(int argc, char** argv) {
  using namespace overrun;
  Names words(argv + 1, argv + argc);
  words.resize(3);
  const auto seeds = [&](int otherwise) {
    return static_cast<int>(parse_integer(words[1]).value_or(otherwise));
  };
  if (words[0] == "advice") {
    bench::advice(seeds(50));
  } else if (words[0] == "compare") {
    bench::compare(seeds(200));
  } else if (words[0] == "kokkos") {
    bench::kokkos();
  } else if (words[0] == "sync") {
    bench::syncing();
  } else if (words[0] == "trace") {
    bench::trace();
  } else if (words[0] == "scale") {
    bench::scale(words[1], words[2]);
  } else if (words[0] == "against" && !words[1].empty()) {
    bench::against(words[1], words[2]);
  } else if (words[0] == "speed" && has({"", "all", "import", "logs", "window"}, words[1])) {
    bench::speed(words[1].empty() ? "all" : words[1], words[2]);
  } else {
    std::cerr << "usage: overrun-bench advice [SEEDS] | compare [SEEDS] | kokkos | sync | trace |\n"
                 "  scale [AXIS] [FOLDER] | against OTHER_OVERRUN [FOLDER] |\n"
                 "  speed [all|import|logs|window] [FOLDER that keeps the generated inputs]\n";
    return 2;
  }
}
