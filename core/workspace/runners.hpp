#pragma once

#include "execute/replay.hpp"

namespace overrun {

// Runners belong to the user's machine, not to a cache. Each is a link in the XDG data folder.

/// The one that came with Overrun, if any did, and then the registered ones.
std::vector<Runner> list_runners();
/// Each is a registered name or a path. With none, all of `list_runners`. Throws if that is none.
std::vector<Runner> choose_runners(const Names& names_or_paths);
void register_runner(const std::string& name, const Path& program);
void forget_runner(const std::string& name);

struct RunnerBuild {
  Path prefix;       // of an installed Kokkos
  std::string name;  // by default, from the prefix
  bool debug = false;
};

/// Builds the runner's sources, which Overrun carries, and registers the result.
Runner build_runner(const RunnerBuild& build, const Observer& observer);

/// The NVIDIA GPUs of this machine.
Names local_gpus();
/// A program or library that is installed with Overrun.
std::optional<Path> companion(const std::string& file_name);

}  // namespace overrun
