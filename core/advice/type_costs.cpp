#include "advice/type_costs.hpp"

#include "advice/coverage.hpp"
#include "frameworks/frameworks.hpp"
#include "timing/forecast/model_fit.hpp"
#include "timing/parts.hpp"

namespace overrun {
namespace {

/// Calls `visit` with each type of each case that runs.
void for_each_type(const TestCases& test, const auto& visit) {
  for (const auto& estimate : test.model.cases) {
    if (estimate.hidden) continue;
    for (const auto& type : estimate.parts.types()) visit(estimate, type);
  }
}

bool acts_on(const Library& library, const TestCases& test) {
  return any_glob_matches(library.tests, test.test);
}

std::string option_for(const CaseType& type, const TestCases& test,
                       const std::vector<const Library*>& libraries) {
  for (const auto* library : libraries) {
    if (!acts_on(*library, test)) continue;
    for (const auto& option : library->options) {
      if (option.builds(type)) return option.name;
    }
  }
  return "";
}

/// Of the library's types of one kind: the most preferred, and of equals the one with most cases.
std::optional<CaseType> type_to_keep(TypeKind kind, const Library& library,
                                     const std::vector<TestCases>& tests, const Policy& policy) {
  std::map<std::string, int> counts;
  for (const auto& test : tests) {
    if (!acts_on(library, test)) continue;
    for_each_type(test, [&](const CaseEstimate& /*estimate*/, const CaseType& type) {
      if (type.kind == kind) ++counts[type.name];
    });
  }
  const auto& order = policy.prefer_types;
  const auto rank = [&](const auto& entry) {
    // Of a local and a global ordinal, the global one differs.
    const auto telling = kind == TypeKind::ordinal ? split(entry.first, ",").back() : entry.first;
    return std::pair(std::ranges::find(order, telling) - order.begin(), -entry.second);
  };
  const auto best = std::ranges::min_element(counts, {}, rank);
  if (best == counts.end()) return std::nullopt;
  return CaseType{kind, best->first};
}

OptionEffect effect_of(const TypeOption& option, const Library& library,
                       const std::vector<TestCases>& tests) {
  OptionEffect effect{option.name};
  std::set<CaseType> types;
  for (const auto& test : tests) {
    if (!acts_on(library, test)) continue;
    Names cases;
    for_each_type(test, [&](const CaseEstimate& estimate, const CaseType& type) {
      if (!option.builds(type)) return;
      types.insert(type);
      if (cases.empty() || cases.back() != estimate.name) cases.push_back(estimate.name);
    });
    if (cases.empty()) continue;
    const auto& model = test.model;
    effect.tests.push_back({test.test, cases, lost_families(model, cases),
                            model.forecast(model.as_it_runs()),
                            model.forecast(model.with(cases, {}))});
  }
  effect.types.assign(types.begin(), types.end());
  std::ranges::stable_sort(effect.tests, std::greater(), [](const TestEffect& on) {
    return on.before.seconds - on.after.seconds;
  });
  return effect;
}

bool drops_protected_case(const OptionEffect& effect, const std::string& build,
                          const Policy& policy) {
  return std::ranges::any_of(effect.tests, [&](const TestEffect& on) {
    const auto protect = policy.for_test(build, on.test, whole_test_name(on.test)).protect;
    return std::ranges::any_of(on.cases,
                               [&](const auto& name) { return any_glob_matches(protect, name); });
  });
}

}  // namespace

std::optional<TestCases> cases_of_test(const std::string& test, const Series& series,
                                       const Policy& policy) {
  RunList runs;
  for (const auto& run : series.runs) {
    if (run.timed()) runs.push_back(&run);
  }
  const auto has_cases = [](const StoredRun* run) {
    return run->log() != nullptr && !run->log()->cases.empty();
  };
  const auto newest = std::find_if(runs.rbegin(), runs.rend(), has_cases);
  if (newest == runs.rend()) return std::nullopt;
  const auto& run = **newest;
  const CaseCatalog catalog({&series}, policy.types);
  auto fit = fit_model({.runs = runs,
                        .record = {runs},
                        .build = series.build(),
                        .filter = read_filter(run.log()->framework, run.details->command,
                                              filter_of(run).value_or("")),
                        .catalog = &catalog,
                        .framework = framework_with(run.log()->framework),
                        .limit = *run.seconds});
  if (!fit) return std::nullopt;
  return TestCases{test, std::move(fit->model)};
}

std::vector<const Library*> libraries_in(const std::vector<TestCases>& tests,
                                         const Policy& policy) {
  std::vector<const Library*> found;
  for (const auto& library : policy.libraries) {
    const auto is_sign = [&](const CaseEstimate& estimate) {
      return any_glob_matches(library.known_by, estimate.name);
    };
    const auto shows_it = [&](const TestCases& test) {
      return any_glob_matches(library.known_by, test.test) ||
             std::ranges::any_of(test.model.cases, is_sign);
    };
    if (library.known_by.empty() || std::ranges::any_of(tests, shows_it)) found.push_back(&library);
  }
  return found;
}

std::vector<TypeCost> type_costs(const std::vector<TestCases>& tests, const Policy& policy) {
  const auto libraries = libraries_in(tests, policy);
  std::map<std::pair<CaseType, std::string>, TypeCost> by_type_and_option;
  double total = 0;
  for (const auto& test : tests) {
    total += test.model.total(test.model.as_it_runs());
    std::map<CaseType, TypeCost*> in_test;
    for_each_type(test, [&](const CaseEstimate& estimate, const CaseType& type) {
      auto*& cost = in_test[type];
      if (cost == nullptr) {
        const auto option = option_for(type, test, libraries);
        cost =
            &by_type_and_option.try_emplace({type, option}, TypeCost{type, option}).first->second;
        cost->tests += 1;
      }
      cost->cases += 1;
      cost->seconds += estimate.time.seconds;
    });
  }
  std::vector<TypeCost> costs;
  for (auto& [key, cost] : by_type_and_option) {
    cost.share = total > 0 ? cost.seconds / total : 0;
    costs.push_back(std::move(cost));
  }
  std::ranges::stable_sort(
      costs, {}, [](const TypeCost& cost) { return std::pair(cost.type.kind, -cost.seconds); });
  return costs;
}

const TestEffect* OptionEffect::on(const std::string& test) const {
  const auto found = std::ranges::find(tests, test, &TestEffect::test);
  return found == tests.end() ? nullptr : &*found;
}

double OptionEffect::seconds_saved() const {
  double saved = 0;
  for (const auto& test : tests) saved += test.before.seconds - test.after.seconds;
  return saved;
}

std::vector<OptionEffect> removable_options(const std::string& build,
                                            const std::vector<TestCases>& tests,
                                            const Policy& policy) {
  std::vector<OptionEffect> effects;
  for (const auto* library : libraries_in(tests, policy)) {
    std::map<TypeKind, std::optional<CaseType>> kept;
    for (const auto& option : library->options) {
      if (!kept.contains(option.kind))
        kept[option.kind] = type_to_keep(option.kind, *library, tests, policy);
      if (!kept[option.kind] || option.builds(*kept[option.kind])) continue;
      auto effect = effect_of(option, *library, tests);
      if (!effect.tests.empty() && !drops_protected_case(effect, build, policy))
        effects.push_back(std::move(effect));
    }
  }
  return effects;
}

}  // namespace overrun
