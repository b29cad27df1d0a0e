#include "base/text.hpp"
#include "cli/cli.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <sstream>

namespace {

volatile std::sig_atomic_t interrupted = 0;

// The first signal lets work stop between two transactions; a second one kills.
void interrupt(int signal) {
  interrupted = 1;
  std::signal(signal, SIG_DFL);
}

/// CSV and patches must keep names as they are in a file, but not on a screen.
class ScreenBuffer : public std::stringbuf {
  int sync() override {
    std::cout << overrun::without_controls(view()) << std::flush;
    str("");
    return std::cout ? 0 : -1;
  }
};

std::size_t size_in_variable(const char* name) {
  const char* text = std::getenv(name);
  return static_cast<std::size_t>(
      std::max<std::int64_t>(overrun::parse_integer(text == nullptr ? "" : text).value_or(0), 0));
}

/// In a pipe there is no limit, unless COLUMNS and LINES are both exported.
overrun::Screen screen_of_stdout() {
  overrun::Screen screen{size_in_variable("COLUMNS"), size_in_variable("LINES")};
  const bool has_size = screen.width > 0 && screen.height > 0;
  if (isatty(STDOUT_FILENO) == 0) return has_size ? screen : overrun::Screen();
  if (winsize size{}; !has_size && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0)
    screen = {size.ws_col, size.ws_row};
  const char* terminal = std::getenv("TERM");
  screen.has_colour = std::getenv("NO_COLOR") == nullptr && terminal != nullptr &&
                      std::string_view(terminal) != "dumb";
  return screen;
}

int run_with_output(const overrun::Names& arguments, std::ostream& out) {
  return overrun::cli::run(
      arguments, {out, std::cerr, isatty(STDERR_FILENO) != 0, [] { return interrupted != 0; },
                  screen_of_stdout(), &std::cout});
}

int run_on_screen(const overrun::Names& arguments) {
  ScreenBuffer buffer;
  std::ostream screen(&buffer);
  auto* const tied = std::cerr.tie(&screen);  // so that notes keep their place among the data
  const int code = run_with_output(arguments, screen);
  screen.flush();
  std::cerr.tie(tied);
  return code;
}

}  // namespace

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  std::signal(SIGINT, interrupt);
  std::signal(SIGTERM, interrupt);
  // Under nohup it stays ignored.
  if (std::signal(SIGHUP, interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  const overrun::Names arguments(argv + 1, argv + argc);
  if (isatty(STDOUT_FILENO) != 0) return run_on_screen(arguments);
  return run_with_output(arguments, std::cout);
}
