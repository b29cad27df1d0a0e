#include "advice/twin_tests.hpp"

namespace overrun {

std::optional<std::string> TwinTests::find_healthy(const Advice& advice) {
  // A test's name is the case's, perhaps behind a prefix, so twins' names differ as the cases' do.
  const auto& test = advice.risk.test;
  const auto at = test.find(advice.invocation.only_case);
  const auto prefix = at == std::string::npos ? "" : test.substr(0, at);
  auto& tests = tests_like(advice, prefix);
  const auto own = tests.vocabulary.split(test.substr(prefix.size()));
  if (!own.instantiated) return std::nullopt;

  Names names;
  std::vector<CaseName> twins;
  for (const auto& twin : tests.healthy_by_family[own.twin_key()]) {
    if (twin.risk->test == test) continue;
    names.push_back(twin.risk->test);
    twins.push_back(twin.parts);
  }
  if (names.empty()) return std::nullopt;
  const auto preferred = preferred_twins(twins, policy_.prefer_types);
  const auto best = std::max_element(preferred.begin(), preferred.end());
  return names[static_cast<std::size_t>(best - preferred.begin())];
}

TwinTests::NamedTests& TwinTests::tests_like(const Advice& advice, const std::string& prefix) {
  const auto* framework = advice.invocation.framework;
  const auto id = framework == nullptr ? Framework::none : framework->id();
  const std::tuple key(advice.risk.build, prefix, id);
  if (const auto known = tests_.find(key); known != tests_.end()) return known->second;

  std::vector<const Risk*> members;
  std::set<TypedName> names;
  for (const auto& risk : risks_) {
    if (risk.build != advice.risk.build || !risk.test.starts_with(prefix)) continue;
    members.push_back(&risk);
    names.insert({risk.test.substr(prefix.size())});
  }
  NamedTests tests{CaseVocabulary(id, names, policy_.types)};
  for (const auto* risk : members) {
    if (!risk->is_healthy()) continue;
    const auto parts = tests.vocabulary.split(risk->test.substr(prefix.size()));
    tests.healthy_by_family[parts.twin_key()].push_back({risk, parts});
  }
  return tests_.emplace(key, std::move(tests)).first->second;
}

}  // namespace overrun
