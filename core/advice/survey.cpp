#include "advice/survey.hpp"

#include "advice/decision.hpp"
#include "frameworks/frameworks.hpp"
#include "timing/machine.hpp"
#include "timing/parameters.hpp"
#include "timing/parts.hpp"

#include <algorithm>

namespace overrun {
namespace {

void group_timeouts(Survey& result) {
  std::map<std::vector<SubmissionId>, std::vector<Advice*>> groups;
  for (auto& [test, builds] : result.advice) {
    for (auto& advice : builds) {
      std::vector<SubmissionId> nights;
      for (const auto* run : advice.risk.worst().current) {
        if (run->timed_out()) nights.push_back(run->key.submission);
      }
      if (!nights.empty()) groups[nights].push_back(&advice);
    }
  }

  for (const auto& [nights, members] : groups) {
    for (auto* advice : members) {
      for (const auto* other : members) {
        if (advice->times_out_with.size() == parameters::evidence::named_tests) break;
        if (other != advice) advice->times_out_with.push_back(other->risk.test);
      }
      advice->times_out_with_count = members.size() - 1;
    }
  }
}

/// Where each test is one case, twins are separate tests. Finds one that is healthy in the build.
class TwinFinder {
 public:
  explicit TwinFinder(const std::vector<Risk>& risks) : risks_(risks) {}

  std::optional<std::string> find(const Advice& advice) {
    // A test's name is the case's, perhaps behind a prefix, so twins' names differ as the cases'
    // do.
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

 private:
  using ByFamily = std::map<std::string, Names>;

  ByFamily& healthy_tests(const std::string& build, const std::string& prefix) {
    const auto [tests, is_new] = by_build_and_prefix_.try_emplace({build, prefix});
    if (!is_new) return tests->second;
    for (const auto& risk : risks_) {
      if (risk.build == build && risk.test.starts_with(prefix) && risk.is_healthy())
        tests->second[split_case_name(risk.test.substr(prefix.size())).twin_key()].push_back(
            risk.test);
    }
    return tests->second;
  }

  const std::vector<Risk>& risks_;
  std::map<std::pair<std::string, std::string>, ByFamily> by_build_and_prefix_;
};

/// A test, and the parts that it was split into. They are looked at together, as each needs the
/// others' cases.
struct Program {
  std::vector<TestHistory*> parts;
  std::vector<Series*> near_limit;

  bool is_near() const { return !near_limit.empty(); }
};
using Programs = std::map<std::string, Program>;

/// Positions in `Survey::risks`.
struct RiskRange {
  std::ptrdiff_t first = 0;
  std::ptrdiff_t end = 0;
};

Programs programs_of(History& history, const RiskAssessor& assessor) {
  Programs programs;
  for (auto& test : history.tests) {
    auto& program = programs[test.whole_test()];
    program.parts.push_back(&test);
    std::ranges::copy(assessor.series_near_limit(test), std::back_inserter(program.near_limit));
  }
  return programs;
}

/// Learns from tests that are read whatever the user asks about, so that no filter moves a
/// forecast.
Calibration calibrate(const History& history, const Programs& programs,
                      const PastLoader& load_past) {
  std::vector<TestHistory*> tests;
  for (const auto& [name, program] : programs) {
    for (auto* test : program.parts) {
      if (program.is_near() || history.is_reference(*test)) tests.push_back(test);
    }
  }
  const auto pool = calibration_pool(tests);
  for (auto* series : pool) load_past(*series);
  return Calibration(pool);
}

bool gets_closer_look(const Program& program, const SurveyOptions& options) {
  const auto is_selected = [&](const TestHistory* part) {
    return options.test_glob.empty() || glob_matches(options.test_glob, part->test);
  };
  const auto is_wanted = [&](const TestHistory* part) { return options.is_wanted(*part); };
  return options.load_details && std::ranges::any_of(program.parts, is_selected) &&
         (program.is_near() || std::ranges::any_of(program.parts, is_wanted));
}

}  // namespace

const Advice* Survey::find_advice(const std::string& test, const std::string& build) const {
  const auto builds = advice.find(test);
  if (builds == advice.end()) return nullptr;
  const auto found =
      std::ranges::find_if(builds->second, [&](const Advice& a) { return a.risk.build == build; });
  return found == builds->second.end() ? nullptr : &*found;
}

std::vector<const Advice*> Survey::advice_for_all_parts(const Risk& risk) const {
  std::vector<const Advice*> found;
  for (const auto& name : possible_part_names(risk.whole_test)) {
    const auto builds = advice.find(name);
    if (builds == advice.end()) continue;
    for (const auto& each : builds->second) found.push_back(&each);
  }
  return found;
}

Survey survey(History history, const Policy& policy, const SurveyOptions& options,
              const Observer& observer) {
  Survey result;
  result.history = std::move(history);
  const SideSubmissions sides(result.history.submissions, result.history.gap_ends,
                              policy.baseline_nights);
  for (auto& test : result.history.tests) sides.set_aside(test);
  pool_passing_agents(result.history, sides);
  measure_machines(result.history);
  count_parts(result.history.tests);
  continue_histories(result.history.tests);
  const RiskAssessor assessor(result.history, sides, policy, options.limit);
  const auto programs = programs_of(result.history, assessor);
  const PastLoader load_past = [&](Series& series) {
    options.load_past(series);
    sides.clean_past(series);
  };
  const BuildTable table(result.history, policy, calibrate(result.history, programs, load_past));

  std::vector<RiskRange> to_advise;
  for (const auto& [name, program] : programs) {
    observer.throw_if_cancelled();
    const bool closely = gets_closer_look(program, options);
    if (closely) {
      std::ranges::for_each(program.near_limit, [&](Series* series) { load_past(*series); });
      for (auto* part : program.parts) {
        options.load_details(*part);
        set_other_filters_aside(*part, policy.baseline_nights);
      }
    }
    const auto first = std::ssize(result.risks);
    for (const auto* part : program.parts) {
      std::ranges::move(assessor.assess(*part, options.site_glob, program.is_near() || closely),
                        std::back_inserter(result.risks));
    }
    if (closely) to_advise.push_back({first, std::ssize(result.risks)});
  }
  TwinFinder twins(result.risks);
  const Lookups lookups{[&](const Advice& advice) { return twins.find(advice); },
                        options.recall_runs};
  for (const auto& range : to_advise) {
    observer.throw_if_cancelled();
    auto risk = result.risks.begin() + range.first;
    auto assessments = assess({risk, result.risks.begin() + range.end}, table, policy);
    for (const auto& own : assessments) (risk++)->timeout_chance = own.advice.risk.timeout_chance;
    if (!options.with_advice) continue;
    for (auto& advice : advise(std::move(assessments), policy, lookups)) {
      for (const auto* run : advice.cited) advice.links.push_back(options.link_of(*run));
      std::erase(advice.links, "");
      result.advice[advice.risk.test].push_back(std::move(advice));
    }
  }
  group_timeouts(result);
  return result;
}

}  // namespace overrun
