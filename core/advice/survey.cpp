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
        if (other != advice && advice->times_out_with.size() < parameters::evidence::named_tests)
          advice->times_out_with.push_back(other->risk.test);
      }
      advice->times_out_with_count = members.size() - 1;
    }
  }
}

/// Where each test is one case, twins are separate tests. Finds one that is healthy in the build.
std::optional<std::string> healthy_twin(const Advice& advice, const std::vector<Risk>& risks) {
  // A test's name is the case's, perhaps behind a prefix, so twins' names differ as the cases' do.
  const auto& test = advice.risk.test;
  const auto at = test.find(advice.invocation.only_case);
  const auto prefix = at == std::string::npos ? "" : test.substr(0, at);
  const auto own = split_case_name(test.substr(prefix.size()));
  const auto twin = std::ranges::find_if(risks, [&](const Risk& other) {
    return other.build == advice.risk.build && other.test != test &&
           other.test.starts_with(prefix) && other.is_healthy() &&
           split_case_name(other.test.substr(prefix.size())).twin_key() == own.twin_key();
  });
  if (!own.instantiated || twin == risks.end()) return std::nullopt;
  return twin->test;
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
  pool_passing_agents(result.history);
  measure_machines(result.history);
  count_parts(result.history.tests);
  continue_histories(result.history.tests);
  const RiskAssessor assessor(result.history, policy, options.limit);
  const BuildTable table(result.history, policy);
  // The parts of a split test are looked at together, as each needs the others' cases.
  std::map<std::string, std::vector<TestHistory*>> parts_by_test;
  for (auto& test : result.history.tests) parts_by_test[test.whole_test()].push_back(&test);

  std::vector<std::vector<Risk>> to_advise;
  for (const auto& [name, parts] : parts_by_test) {
    observer.throw_if_cancelled();
    bool is_selected = options.test_glob.empty();
    bool is_near = false;
    bool is_wanted = false;
    for (const auto* part : parts) {
      is_selected |= glob_matches(options.test_glob, part->test);
      is_near |= assessor.needs_closer_look(*part);
      is_wanted |= options.is_wanted(*part);
    }
    const bool closely = is_selected && options.load_details && (is_near || is_wanted);
    std::vector<Risk> risks;
    for (auto* part : parts) {
      if (closely) options.load_details(*part);
      std::ranges::move(assessor.assess(*part, options.site_glob, is_near || closely),
                        std::back_inserter(risks));
    }
    if (closely) to_advise.push_back(risks);
    std::ranges::move(risks, std::back_inserter(result.risks));
  }
  const TwinFinder find_twin = [&](const Advice& advice) {
    return healthy_twin(advice, result.risks);
  };
  for (const auto& risks : to_advise) {
    observer.throw_if_cancelled();
    for (auto& advice : advise(risks, table, policy, find_twin)) {
      for (const auto* run : advice.cited) advice.links.push_back(options.link_of(*run));
      std::erase(advice.links, "");
      result.advice[advice.risk.test].push_back(std::move(advice));
    }
  }
  group_timeouts(result);
  return result;
}

}  // namespace overrun
