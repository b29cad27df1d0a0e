#include "cost.hpp"

#include "base/error.hpp"
#include "support/harness.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cmath>

namespace overrun::bench {
namespace {

/// Returns its peak memory in megabytes.
double run_to_log(Names& words, const Path& log) {
  std::vector<char*> arguments;
  for (auto& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  std::fflush(stdout);  // or the child would repeat it
  const auto child = fork();
  if (child == 0) {
    if (std::freopen(log.c_str(), "w", stdout) != nullptr &&
        dup2(STDOUT_FILENO, STDERR_FILENO) >= 0)
      execvp(arguments[0], arguments.data());
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  if (status != 0) throw Error("{} failed: {}", words[0], test::read(log).substr(0, 1000));
  return static_cast<double>(usage.ru_maxrss) / 1000;
}

}  // namespace

double best_seconds(int tries, const std::function<void()>& work) {
  double best = HUGE_VAL;
  for (int i = 0; i < tries; ++i) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::min(best, taken.count());
  }
  return best;
}

Cost cost_of(Names words, const Path& made, const Path& log) {
  Cost cost{.seconds = HUGE_VAL};
  for (int i = 0; i < 3; ++i) {
    std::filesystem::remove(made);
    sync();
    const double seconds = best_seconds(1, [&] { cost.megabytes = run_to_log(words, log); });
    cost.seconds = std::min(cost.seconds, seconds);
  }
  return cost;
}

}  // namespace overrun::bench
