#pragma once

#include "formats/ctest_listing.hpp"

namespace overrun {

/// CMake code that ctest reads before a folder's tests.
struct CtestPrelude {
  std::string code;
  std::map<std::string, std::string> files;  // by name, in $ENV{OVERRUN_PRELUDE_FOLDER}
  Environment environment;                   // outside text reaches the code only this way
};

/// A folder that CMake has configured. Nothing here writes into it.
class BuildFolder {
 public:
  /// Throws if it is none. `configuration` is for a generator that has several; without one, the
  /// first that has built a test is taken.
  explicit BuildFolder(const Path& folder, std::string configuration = "",
                       const Observer& observer = {});

  const Path& path() const { return path_; }
  /// From CMakeCache.txt; empty if that lacks it.
  std::string setting(const std::string& name) const;
  /// As the facet of a build; empty if no build type was chosen.
  std::string mode() const;
  /// Empty if that is not on this machine.
  std::optional<Path> checkout() const;
  /// The paths of nvcc that its settings hold.
  Names cuda_compilers() const;

  const std::vector<ListedTest>& tests() const { return tests_; }
  std::vector<ListedTest> tests_after(const CtestPrelude& prelude, const Observer& observer) const;

  /// Those whose name matches. Throws, and says what it has, if there are none.
  std::vector<const ListedTest*> tests_matching(const std::string& glob) const;
  /// False if the test's program is missing, be it behind an MPI launcher or `env`.
  bool is_built(const ListedTest& test) const;

 private:
  void read_settings();

  Path path_;
  std::string configuration_;
  std::map<std::string, std::string> settings_;
  std::vector<ListedTest> tests_;
};

/// Whether the word is mpiexec or one of its like.
bool is_mpi_launcher(const std::string& word);
/// Whether it is `env` or `cmake -E env`, with the real command behind it.
bool is_env_command(const Names& command);

}  // namespace overrun
