#pragma once

#include "advice/advice.hpp"

namespace overrun {

/// Where each test is one case, twins are separate tests. It keeps references to its arguments.
class TwinTests {
 public:
  TwinTests(const std::vector<Risk>& risks, const Policy& policy)
      : risks_(risks), policy_(policy) {}

  /// A twin of the advice's test that is healthy in its build: of several, the most preferred.
  std::optional<std::string> find_healthy(const Advice& advice);

 private:
  struct SplitTest {
    const Risk* risk = nullptr;
    CaseName parts;
  };
  /// The tests of one build behind one prefix, whose names are read as those of cases.
  struct NamedTests {
    CaseVocabulary vocabulary;
    std::map<std::string, std::vector<SplitTest>> healthy_by_family;
  };

  NamedTests& tests_like(const Advice& advice, const std::string& prefix);

  const std::vector<Risk>& risks_;
  const Policy& policy_;
  std::map<std::tuple<std::string, std::string, Framework>, NamedTests> tests_;
};

}  // namespace overrun
