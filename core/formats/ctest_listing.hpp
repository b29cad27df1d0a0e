#pragma once

#include "base/process.hpp"

namespace overrun {

/// A test as `ctest --show-only=json-v1` describes it.
struct ListedTest {
  std::string name;
  Names command;  // empty if CTest did not find its program
  Environment environment;
  Path directory;
  std::optional<double> limit;
  bool is_disabled = false;

  Names required_fixtures;
  Names sets_up;
  Names cleans_up;
  Names depends_on;

  Names pass_patterns;
  Names fail_patterns;
  Names skip_patterns;
  std::optional<std::int64_t> skip_code;
  bool must_fail = false;
};

/// ENVIRONMENT_MODIFICATION is carried out on this process's variables.
std::vector<ListedTest> read_ctest_listing(std::string_view json);

}  // namespace overrun
