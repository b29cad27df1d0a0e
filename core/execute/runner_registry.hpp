#pragma once

#include "execute/replay.hpp"

namespace overrun {

struct RunnerBuild {
  Path prefix;       // of an installed Kokkos
  std::string name;  // by default, from the prefix
  bool debug = false;
};

/// The user's runners. They belong to the machine, not to a cache: each is a link in one folder.
class RunnerRegistry {
 public:
  explicit RunnerRegistry(Path folder) : folder_(std::move(folder)) {}

  /// The one that came with Overrun, if any did, and then the registered ones.
  std::vector<Runner> list() const;
  /// Each is a registered name or a path. With none, all of `list`. Throws if that is none.
  std::vector<Runner> choose(const Names& names_or_paths) const;
  void add(const std::string& name, const Path& program) const;
  void remove(const std::string& name) const;
  /// Builds the runner's sources, which Overrun carries, and adds the result.
  Runner build(const RunnerBuild& request, const Observer& observer) const;

 private:
  Path build_folder(const std::string& name) const { return folder_ / ".build" / name; }

  Path folder_;
};

}  // namespace overrun
