#include "advice/twin_tests.hpp"

#include "frameworks/frameworks.hpp"

namespace overrun {

std::optional<std::string> TwinTests::find_healthy(const Advice& advice) {
  // A test's name is the case's, perhaps behind a prefix, so twins' names differ as the cases' do.
  const auto& test = advice.risk.test;
  const auto at = test.find(advice.invocation.only_case);
  const auto prefix = at == std::string::npos ? "" : test.substr(0, at);
  const auto own = split_case_name(test.substr(prefix.size()));
  if (!own.instantiated) return std::nullopt;
  for (const auto& twin : healthy_tests(advice.risk.build, prefix)[own.twin_key()]) {
    if (twin != test) return twin;
  }
  return std::nullopt;
}

TwinTests::ByFamily& TwinTests::healthy_tests(const std::string& build, const std::string& prefix) {
  const auto [tests, is_new] = by_build_and_prefix_.try_emplace({build, prefix});
  if (!is_new) return tests->second;
  for (const auto& risk : risks_) {
    if (risk.build != build || !risk.test.starts_with(prefix) || !risk.is_healthy()) continue;
    const auto family = split_case_name(risk.test.substr(prefix.size())).twin_key();
    tests->second[family].push_back(risk.test);
  }
  return tests->second;
}

}  // namespace overrun
