#pragma once

#include "advice/advice.hpp"

namespace overrun {

/// Where each test is one case, twins are separate tests. It keeps a reference to `risks`.
class TwinTests {
 public:
  explicit TwinTests(const std::vector<Risk>& risks) : risks_(risks) {}

  /// A twin of the advice's test that is healthy in its build.
  std::optional<std::string> find_healthy(const Advice& advice);

 private:
  using ByFamily = std::map<std::string, Names>;

  ByFamily& healthy_tests(const std::string& build, const std::string& prefix);

  const std::vector<Risk>& risks_;
  std::map<std::pair<std::string, std::string>, ByFamily> by_build_and_prefix_;
};

}  // namespace overrun
