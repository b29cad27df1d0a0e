#include "base/descendants.hpp"

#include <csignal>
#include <fstream>
#include <random>

namespace overrun {
namespace {

bool has_variable(const Path& process, const std::string& variable) {
  std::ifstream environment(process / "environ");
  for (std::string entry; std::getline(environment, entry, '\0');) {
    if (entry.starts_with(variable + "=")) return true;
  }
  return false;
}

/// Returns whether there were any.
bool kill_those_with(const std::string& variable) {
  bool found = false;
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry("/proc", ignored), end; entry != end;
       entry.increment(ignored)) {
    const auto id = parse_integer(entry->path().filename().string());
    if (id && has_variable(entry->path(), variable))
      found |= kill(static_cast<pid_t>(*id), SIGKILL) == 0;
  }
  return found;
}

}  // namespace

Descendants::Descendants() {
  std::random_device random;
  variable_ = fmt::format("OVERRUN_STARTED_{:08X}{:08X}", random(), random());
}

Descendants::~Descendants() {
  // One may fork while the others are killed. One that is stuck in a driver never goes.
  constexpr int most_rounds = 10;
  for (int round = 0; round < most_rounds; ++round) {
    if (!kill_those_with(variable_)) break;
  }
}

}  // namespace overrun
