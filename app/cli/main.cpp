#include "cli/cli.hpp"

#include <unistd.h>

#include <csignal>
#include <iostream>

namespace {

volatile std::sig_atomic_t interrupted = 0;

// The first signal lets work stop between two transactions; a second one kills.
void interrupt(int signal) {
  interrupted = 1;
  std::signal(signal, SIG_DFL);
}

}  // namespace

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  std::signal(SIGINT, interrupt);
  std::signal(SIGTERM, interrupt);
  // Under nohup it stays ignored.
  if (std::signal(SIGHUP, interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  return overrun::cli::run(
      {argv + 1, argv + argc},
      {std::cout, std::cerr, isatty(STDERR_FILENO) != 0, [] { return interrupted != 0; }});
}
