#pragma once

#include "support/harness.hpp"

namespace overrun::test {

/// The cases that each test passed, in running order.
using CasesByTest = std::map<std::string, Names>;

/// The cases of all tests together, sorted. A case that ran twice stands twice.
Names all_cases(const CasesByTest& tests);

/// A project in `src` of a sandbox, for the CMake and CTest in PATH. Its variable PROGRAM names
/// support/gtest_program. Each function throws, with the output, if a command fails.
class CmakeProject {
 public:
  explicit CmakeProject(const Sandbox& box) : box_(box) {}

  /// `tests` goes into a subfolder.
  void write(const std::string& tests) const;
  /// From scratch.
  void configure(const std::string& build, const std::string& arguments = "") const;
  /// `environment` stands before the command, and `arguments` behind it.
  CasesByTest run(const std::string& build, const std::string& environment = "",
                  const std::string& arguments = "") const;
  /// As `ctest --show-only` gives it; a list is joined by `;`. Empty if it is not set.
  std::string property(const std::string& build, const std::string& test,
                       const std::string& name) const;
  Names command(const std::string& build, const std::string& test) const;

 private:
  std::string shell(const std::string& command, const std::string& folder) const;
  JsonRows listing(const std::string& build) const;

  const Sandbox& box_;
};

}  // namespace overrun::test
