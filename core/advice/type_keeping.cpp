#include "advice/type_keeping.hpp"

#include "advice/coverage.hpp"

namespace overrun {
namespace {

/// Makes the quickest case of a type stay that the choice would lose. False if there is none.
bool keep_a_lost_type(ChoiceProblem& problem, const Names& dropped, std::set<CaseType>& tried) {
  const auto& cases = problem.model->cases;
  for (const auto& type : lost_types(*problem.model, dropped)) {
    if (!tried.insert(type).second) continue;
    std::optional<std::size_t> quickest;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (cases[i].hidden || problem.forced[i] ||
          std::ranges::count(cases[i].parts.types(), type) == 0)
        continue;
      if (!quickest || cases[i].time.seconds < cases[*quickest].time.seconds) quickest = i;
    }
    if (!quickest) continue;
    problem.droppable[*quickest] = false;
    return true;
  }
  return false;
}

/// Where a family has a scalar with several index types or layouts, makes the most preferred of
/// those stay. False if the choice leaves each such scalar a case anyway.
bool keep_each_precision(ChoiceProblem& problem, const Names& dropped, const Policy& policy) {
  const auto& cases = problem.model->cases;
  std::map<std::pair<std::size_t, std::string>, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (!cases[i].hidden && !problem.forced[i] && !cases[i].parts.scalar.empty())
      groups[{cases[i].family, cases[i].parts.scalar}].push_back(i);
  }
  bool loses_one = false;
  for (const auto& [group, members] : groups) {
    if (members.size() < 2) continue;
    std::vector<CaseName> twins;
    for (const auto i : members) twins.push_back(cases[i].parts);
    const auto preferred = preferred_twins(twins, policy.prefer_types);
    const auto best = std::max_element(preferred.begin(), preferred.end()) - preferred.begin();
    problem.droppable[members[static_cast<std::size_t>(best)]] = false;
    loses_one |=
        std::ranges::all_of(members, [&](std::size_t i) { return has(dropped, cases[i].name); });
  }
  return loses_one;
}

bool is_no_worse(const ChoiceCost& cost, const ChoiceCost& than) {
  return std::tie(cost.unsolved, cost.families, cost.preferred) <=
         std::tie(than.unsolved, than.families, than.preferred);
}

/// Narrows the problems step by step, and keeps each step whose choice is good enough.
class TypeKeeper {
 public:
  TypeKeeper(std::vector<ChoiceProblem> problems, const CoverageConstraints& constraints,
             const Policy& policy)
      : problems_(std::move(problems)),
        constraints_(constraints),
        policy_(policy),
        choice_(choose(problems_, constraints, policy.search_cap)) {}

  Choice run() {
    for (std::size_t i = 0; i < problems_.size(); ++i) {
      keep_precisions(i);
      keep_types(i);
    }
    return std::move(choice_);
  }

 private:
  void try_out(std::size_t i, ChoiceProblem narrowed, const auto& is_better) {
    std::swap(problems_[i], narrowed);
    auto other = choose(problems_, constraints_, policy_.search_cap);
    if (is_no_worse(other.cost, choice_.cost) && other.solved[i] && is_better(other)) {
      choice_ = std::move(other);
    } else {
      problems_[i] = std::move(narrowed);
    }
  }

  void keep_precisions(std::size_t i) {
    const auto& dropped = choice_.dropped[i];
    if (dropped.size() < 2 || std::ssize(dropped) > policy_.most_cases) return;
    auto narrowed = problems_[i];
    narrowed.most_cases = std::min(narrowed.most_cases, policy_.most_cases);
    if (!keep_each_precision(narrowed, dropped, policy_)) return;
    try_out(i, narrowed, [&](const Choice& other) {
      return other.cost.excess_milliseconds <= choice_.cost.excess_milliseconds;
    });
  }

  void keep_types(std::size_t i) {
    const auto types_lost = [&](const Choice& choice) {
      return lost_types(*problems_[i].model, choice.dropped[i]).size();
    };
    std::set<CaseType> tried;
    for (auto narrowed = problems_[i]; keep_a_lost_type(narrowed, choice_.dropped[i], tried);
         narrowed = problems_[i])
      try_out(i, narrowed,
              [&](const Choice& other) { return types_lost(other) < types_lost(choice_); });
  }

  std::vector<ChoiceProblem> problems_;
  const CoverageConstraints& constraints_;
  const Policy& policy_;
  Choice choice_;
};

}  // namespace

Choice choose_keeping_types(std::vector<ChoiceProblem> problems,
                            const CoverageConstraints& constraints, const Policy& policy) {
  return TypeKeeper(std::move(problems), constraints, policy).run();
}

}  // namespace overrun
