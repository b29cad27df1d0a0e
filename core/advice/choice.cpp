#include "advice/choice.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <set>
#include <utility>

namespace overrun {
namespace {

constexpr ChoiceCost no_solution{.unsolved = 1};

std::int64_t excess_of(const ChoiceProblem& problem, double upper_end) {
  return std::llround(std::max(upper_end - problem.target, 0.0) * 1000);
}

/// What the cases that are off have cost, whatever the time.
ChoiceCost losses_of(const ChoiceProblem& problem, const Selection& selection) {
  const auto& cases = problem.model->cases;
  ChoiceCost cost;
  std::vector<bool> ran(cases.size());
  std::vector<bool> runs(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (selection[i]) runs[cases[i].family] = true;
    if (cases[i].hidden) continue;
    ran[cases[i].family] = true;
    cost.cases += static_cast<int>(!selection[i]);
    cost.preferred += static_cast<int>(!selection[i] && problem.preferred[i]);
  }
  for (std::size_t family = 0; family < cases.size(); ++family)
    cost.families += static_cast<int>(ran[family] && !runs[family]);
  return cost;
}

/// The same problem with just the families that it can change. Their model is added to `models`.
ChoiceProblem without_fixed_families(const ChoiceProblem& problem,
                                     std::deque<ForecastModel>& models) {
  const auto& cases = problem.model->cases;
  std::vector<bool> can_change(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (problem.droppable[i] || problem.forced[i]) can_change[cases[i].family] = true;
  }
  ChoiceProblem reduced{
      .ceiling = problem.ceiling, .target = problem.target, .most_cases = problem.most_cases};
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (!can_change[cases[i].family]) continue;
    kept.push_back(i);
    reduced.droppable.push_back(problem.droppable[i]);
    reduced.forced.push_back(problem.forced[i]);
    reduced.preferred.push_back(problem.preferred[i]);
  }
  reduced.model = &models.emplace_back(problem.model->reduced_to(kept));
  return reduced;
}

struct Solution {
  ChoiceCost cost = no_solution;
  Names dropped;
};

/// Finds the optimum for one build. Cases are decided in the order of their names, dropping first,
/// so that the first of equally good sets to be found is the one that wins the tie.
class BuildSearch {
 public:
  BuildSearch(const ChoiceProblem& problem, const std::set<std::string>& must_keep,
              std::int64_t& steps_left)
      : problem_(problem),
        cases_(problem.model->cases),
        steps_left_(steps_left),
        selection_(problem.model->as_it_runs()) {
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      if (problem.forced[i]) selection_[i] = false;
      if (selection_[i] && problem.droppable[i] && !must_keep.contains(cases_[i].name))
        open_.push_back(i);
    }
    std::ranges::sort(open_, {},
                      [&](std::size_t i) -> const std::string& { return cases_[i].name; });
  }

  Solution solve() {
    start_greedily();
    search(0);
    Solution solution{best_cost_};
    for (std::size_t i = 0; i < best_.size(); ++i) {
      if (!best_[i] && !cases_[i].hidden) solution.dropped.push_back(cases_[i].name);
    }
    std::ranges::sort(solution.dropped);
    return solution;
  }

 private:
  double seconds(std::size_t i) const { return cases_[i].time.seconds; }

  /// Gives the search a bound from its first step, and an answer should it be capped.
  void start_greedily() {
    drop_greedily([&](const ChoiceCost& losses, std::size_t i) {
      return std::tuple(losses.families, losses.preferred, -seconds(i));
    });
    // The cheapest cases may be too many, where a few slow ones would do.
    if (best_cost_.unsolved > 0)
      drop_greedily([&](const ChoiceCost&, std::size_t i) { return -seconds(i); });
  }

  /// Drops one case after another, each time the one with the lowest `rank`.
  void drop_greedily(const auto& rank) {
    auto selection = selection_;
    for (int dropped = 0;; ++dropped) {
      if (const auto cost = cost_of(problem_, selection); cost < best_cost_) {
        best_cost_ = cost;
        best_ = selection;
      }
      const bool meets_target = best_cost_.unsolved == 0 && best_cost_.excess_milliseconds == 0;
      if (meets_target || dropped == problem_.most_cases) return;
      std::optional<std::pair<decltype(rank(ChoiceCost(), 0)), std::size_t>> next;
      for (const auto i : open_) {
        if (!selection[i]) continue;
        selection[i] = false;
        const std::pair candidate(rank(losses_of(problem_, selection), i), i);
        selection[i] = true;
        if (!next || candidate < *next) next = candidate;
      }
      if (!next) return;
      selection[next->second] = false;
    }
  }

  /// The time that the largest `count` of some savings make.
  static double largest_sum(std::vector<double> savings, int count) {
    std::ranges::sort(savings, std::greater());
    const auto end = savings.begin() + std::min<std::ptrdiff_t>(count, std::ssize(savings));
    return std::accumulate(savings.begin(), end, 0.0);
  }

  bool can_win(const ChoiceCost& cost) const {
    return cost.unsolved == 0 &&
           (cost < best_cost_ || (cost == best_cost_ && !best_is_first_by_name_));
  }

  void search(std::size_t depth) {
    if (--steps_left_ < 0) return;
    if (depth == open_.size()) {
      if (const auto cost = cost_of(problem_, selection_); can_win(cost)) {
        best_cost_ = cost;
        best_ = selection_;
        best_is_first_by_name_ = true;
      }
      return;
    }
    if (!can_win(lower_bound(depth))) return;
    selection_[open_[depth]] = false;
    search(depth + 1);
    selection_[open_[depth]] = true;
    search(depth + 1);
  }

  /// The savings of the undecided cases, by what each would cost. Each list is largest first.
  struct Savings {
    std::vector<double> plain;
    std::vector<double> preferred;
    std::vector<double> alone;    // the last running case of its family
    std::vector<double> closing;  // for each family that could be lost, its cheapest case
  };

  Savings savings_from(std::size_t depth, const Selection& fewest) const {
    std::vector<int> running(cases_.size());
    std::vector<bool> safe(cases_.size());
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      running[cases_[i].family] += static_cast<int>(selection_[i]);
      if (fewest[i]) safe[cases_[i].family] = true;
    }
    Savings savings;
    std::map<std::size_t, double> cheapest;
    for (auto at = depth; at < open_.size(); ++at) {
      const auto i = open_[at];
      const auto family = cases_[i].family;
      if (running[family] == 1) {
        savings.alone.push_back(seconds(i));
      } else if (problem_.preferred[i]) {
        savings.preferred.push_back(seconds(i));
      } else {
        savings.plain.push_back(seconds(i));
      }
      if (safe[family]) continue;
      auto& least = cheapest.try_emplace(family, seconds(i)).first->second;
      least = std::min(least, seconds(i));
    }
    for (const auto& [family, least] : cheapest) savings.closing.push_back(least);
    for (auto* list : {&savings.plain, &savings.preferred, &savings.alone, &savings.closing})
      std::ranges::sort(*list, std::greater());
    return savings;
  }

  /// No way to decide the cases from `depth` on costs less. Each later criterion is bounded only
  /// where the earlier ones tie with the best so far, since only then does it count.
  ChoiceCost lower_bound(std::size_t depth) const {
    const auto& model = *problem_.model;
    auto fewest = selection_;
    for (auto at = depth; at < open_.size(); ++at) fewest[open_[at]] = false;
    const double doubt = model.least_doubt(fewest, selection_);
    constexpr double rounding_slack = 1e-7;  // sums in another order must not lift the bound
    const auto upper_end = [&](double total) {
      return model.upper_end(total, doubt) - rounding_slack;
    };
    const auto fits = [&](double total) { return upper_end(total) < problem_.ceiling; };
    const auto sum = [](const std::vector<double>& list) {
      return std::accumulate(list.begin(), list.end(), 0.0);
    };
    // How many of `list` it takes to get from `total` to a total that is `enough`; one more if all
    // fail.
    const auto needed = [](double total, const std::vector<double>& list, const auto& enough) {
      int count = 0;
      for (; !enough(total) && count < std::ssize(list); ++count)
        total -= list[static_cast<std::size_t>(count)];
      return enough(total) ? count : count + 1;
    };
    if (!fits(model.total(fewest))) return no_solution;

    const auto so_far = losses_of(problem_, selection_);
    const int cases_left = problem_.most_cases - so_far.cases;
    const double total = model.total(selection_);
    if (cases_left < 0) return no_solution;
    if (std::cmp_less(cases_left, open_.size() - depth)) {
      std::vector<double> undecided;
      for (auto at = depth; at < open_.size(); ++at) undecided.push_back(seconds(open_[at]));
      if (!fits(total - largest_sum(undecided, cases_left))) return no_solution;
    }
    auto savings = savings_from(depth, fewest);
    auto bound = so_far;
    bound.families += needed(model.total(fewest) + sum(savings.closing), savings.closing, fits);
    if (best_cost_.unsolved > 0 || bound.families != best_cost_.families) return bound;

    auto pool = savings.plain;
    const auto allow = [&](const std::vector<double>& list, int count) {
      pool.insert(pool.end(), list.begin(),
                  list.begin() + std::min<std::ptrdiff_t>(count, std::ssize(list)));
    };
    allow(savings.alone, best_cost_.families - so_far.families);
    bound.preferred += needed(total - sum(pool), savings.preferred, fits);
    if (bound.preferred != best_cost_.preferred) return bound;

    allow(savings.preferred, best_cost_.preferred - so_far.preferred);
    bound.excess_milliseconds =
        excess_of(problem_, upper_end(total - largest_sum(pool, cases_left)));
    if (bound.excess_milliseconds != best_cost_.excess_milliseconds) return bound;

    std::ranges::sort(pool, std::greater());
    bound.cases += needed(total, pool, [&](double rest) {
      return excess_of(problem_, upper_end(rest)) <= best_cost_.excess_milliseconds;
    });
    return bound;
  }

  const ChoiceProblem& problem_;
  const std::vector<CaseEstimate>& cases_;
  std::int64_t& steps_left_;
  Selection selection_;
  std::vector<std::size_t> open_;
  ChoiceCost best_cost_ = no_solution;
  Selection best_;
  bool best_is_first_by_name_ = false;
};

/// Solves each build alone. Where that drops a case from all the builds that cover it, it branches
/// on which of them keeps it.
class JointSearch {
 public:
  JointSearch(const std::vector<ChoiceProblem>& problems, const CoverageConstraints& constraints,
              std::int64_t cap)
      : problems_(problems),
        constraints_(constraints),
        steps_left_(cap),
        must_keep_(problems.size()) {}

  Choice solve() {
    for (const auto& [name, builds] : constraints_) {
      if (builds.size() == 1) must_keep_[builds.front()].insert(name);
    }
    std::vector<Solution> solutions;
    for (std::size_t build = 0; build < problems_.size(); ++build)
      solutions.push_back(solve_build(build));
    search(solutions);
    best_->capped = steps_left_ < 0;
    return std::move(*best_);
  }

 private:
  Solution solve_build(std::size_t build) {
    return BuildSearch(problems_[build], must_keep_[build], steps_left_).solve();
  }

  void search(std::vector<Solution>& solutions) {
    Choice choice;
    for (const auto& solution : solutions) {
      choice.cost += solution.cost;
      choice.dropped.push_back(solution.dropped);
      choice.solved.push_back(solution.cost.unsolved == 0);
    }
    if (best_ && std::tie(choice.cost, choice.dropped) >= std::tie(best_->cost, best_->dropped))
      return;
    for (const auto& entry : constraints_) {
      const auto& name = entry.first;
      // A case that must be kept and is dropped all the same was forced, which overrides.
      const auto loses = [&](std::size_t build) {
        return has(solutions[build].dropped, name) && !must_keep_[build].contains(name);
      };
      if (!std::ranges::all_of(entry.second, loses)) continue;
      for (const auto build : entry.second) {
        if (best_ && steps_left_ < 0) return;
        must_keep_[build].insert(name);
        auto replaced = std::exchange(solutions[build], solve_build(build));
        search(solutions);
        solutions[build] = std::move(replaced);
        must_keep_[build].erase(name);
      }
      return;
    }
    best_ = std::move(choice);
  }

  const std::vector<ChoiceProblem>& problems_;
  const CoverageConstraints& constraints_;
  std::int64_t steps_left_;
  std::vector<std::set<std::string>> must_keep_;
  std::optional<Choice> best_;
};

}  // namespace

ChoiceCost& ChoiceCost::operator+=(const ChoiceCost& other) {
  unsolved += other.unsolved;
  families += other.families;
  preferred += other.preferred;
  excess_milliseconds += other.excess_milliseconds;
  cases += other.cases;
  return *this;
}

ChoiceCost cost_of(const ChoiceProblem& problem, const Selection& selection) {
  const double upper_end = problem.model->forecast(selection).high;
  // A test with every case off passes, but that is disabling the test, which is another remedy.
  const bool runs_nothing =
      std::ranges::count(selection, true) == 0 && problem.model->unnamed_cases == 0;
  if (upper_end >= problem.ceiling || runs_nothing) return no_solution;
  auto cost = losses_of(problem, selection);
  if (cost.cases > problem.most_cases) return no_solution;
  cost.excess_milliseconds = excess_of(problem, upper_end);
  return cost;
}

Choice choose(const std::vector<ChoiceProblem>& problems, const CoverageConstraints& constraints,
              std::int64_t cap) {
  std::deque<ForecastModel> models;
  std::vector<ChoiceProblem> reduced;
  std::set<std::string_view> in_question;
  for (const auto& problem : problems) {
    reduced.push_back(without_fixed_families(problem, models));
    for (const auto& estimate : models.back().cases) in_question.insert(estimate.name);
  }
  CoverageConstraints relevant;
  for (const auto& constraint : constraints) {
    if (in_question.contains(constraint.first)) relevant.insert(constraint);
  }
  return JointSearch(reduced, relevant, cap).solve();
}

}  // namespace overrun
