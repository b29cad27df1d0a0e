#include "advice/survey.hpp"

#include "advice/decision.hpp"
#include "advice/twin_tests.hpp"
#include "base/parallel.hpp"
#include "timing/machine.hpp"
#include "timing/parameters.hpp"
#include "timing/parts.hpp"

#include <algorithm>
#include <mutex>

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

/// A test, and the parts that it was split into. They are looked at together, as each needs the
/// others' cases.
struct Program {
  std::vector<TestHistory*> parts;
  std::vector<Series*> near_limit;

  // What the survey finds, until it is gathered.
  std::vector<Risk> risks;
  std::vector<Assessment> assessments;  // only after a closer look
  std::vector<Advice> advice;

  bool is_near() const { return !near_limit.empty(); }
};
using Programs = std::vector<Program>;  // by name

Programs programs_of(History& history, const RiskAssessor& assessor) {
  std::map<std::string_view, std::vector<TestHistory*>> by_name;
  for (auto& test : history.tests) by_name[test.whole_test()].push_back(&test);
  Programs programs;
  for (auto& [name, parts] : by_name) programs.push_back({std::move(parts)});
  for_each_in_parallel(programs.size(), [&](std::size_t i) {
    for (auto* part : programs[i].parts)
      std::ranges::copy(assessor.series_near_limit(*part),
                        std::back_inserter(programs[i].near_limit));
  });
  return programs;
}

/// Learns from tests that are read whatever the user asks about, so that no filter moves a
/// forecast.
Calibration calibrate(const History& history, const Programs& programs,
                      const PastLoader& load_past) {
  std::vector<TestHistory*> tests;
  for (const auto& program : programs) {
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

/// Looks at the programs of one history, several at a time. It keeps references to its arguments.
class Surveyor {
 public:
  Surveyor(Survey& result, const SideSubmissions& sides, const Policy& policy,
           const SurveyOptions& options, const Observer& observer)
      : result_(result),
        sides_(sides),
        policy_(policy),
        options_(options),
        observer_(observer),
        assessor_(result.history, sides, policy, options.limit),
        programs_(programs_of(result.history, assessor_)),
        table_(result.history, policy,
               calibrate(result.history, programs_, [this](Series& series) { load_past(series); })),
        twins_(result.risks, policy) {}

  void run() {
    for_each_in_parallel(programs_.size(), [&](std::size_t i) { assess_program(programs_[i]); });
    std::size_t risks = 0;
    for (const auto& program : programs_) risks += program.risks.size();
    result_.risks.reserve(risks);
    for (auto& program : programs_)
      std::ranges::move(std::exchange(program.risks, {}), std::back_inserter(result_.risks));

    for_each_in_parallel(programs_.size(), [&](std::size_t i) { advise_program(programs_[i]); });
    for (auto& program : programs_) {
      for (auto& advice : std::exchange(program.advice, {}))
        result_.advice[advice.risk.test].push_back(std::move(advice));
    }
  }

 private:
  void load_past(Series& series) const {
    options_.load_past(series);
    sides_.clean_past(series);
  }

  /// Returns whether it does.
  bool load_if_it_gets_closer_look(Program& program) {
    const std::lock_guard lock(shared_);
    observer_.throw_if_cancelled();
    if (!gets_closer_look(program, options_)) return false;
    for (auto* series : program.near_limit) load_past(*series);
    for (auto* part : program.parts) options_.load_details(*part);
    return true;
  }

  void assess_program(Program& program) {
    const bool closely = load_if_it_gets_closer_look(program);
    for (auto* part : program.parts) {
      if (closely) set_other_filters_aside(*part, policy_.baseline_nights);
      std::ranges::move(assessor_.assess(*part, options_.site_glob, program.is_near() || closely),
                        std::back_inserter(program.risks));
    }
    if (!closely) return;
    auto assessments = assess(program.risks, table_, policy_, result_.history.measured);
    for (std::size_t i = 0; i < assessments.size(); ++i)
      program.risks[i].timeout_chance = assessments[i].advice.risk.timeout_chance;
    if (options_.with_advice) program.assessments = std::move(assessments);
  }

  void advise_program(Program& program) {
    if (program.assessments.empty()) return;
    const Lookups lookups{[&](const Advice& advice) {
                            const std::lock_guard lock(shared_);
                            return twins_.find_healthy(advice);
                          },
                          [&](const Series& series, const std::string& filter) {
                            const std::lock_guard lock(shared_);
                            return options_.recall_runs(series, filter);
                          }};
    program.advice = advise(std::move(program.assessments), policy_, lookups);
    const std::lock_guard lock(shared_);
    observer_.throw_if_cancelled();
    for (auto& advice : program.advice) {
      for (const auto* run : advice.cited) advice.links.push_back(options_.link_of(*run));
      std::erase(advice.links, "");
    }
  }

  Survey& result_;
  const SideSubmissions& sides_;
  const Policy& policy_;
  const SurveyOptions& options_;
  const Observer& observer_;
  RiskAssessor assessor_;
  Programs programs_;
  BuildTable table_;
  TwinTests twins_;
  std::mutex shared_;  // for the options' hooks, the observer and `twins_`
};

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
  pool_changing_agents(result.history, sides);
  measure_machines(result.history);
  count_parts(result.history.tests);
  continue_histories(result.history.tests);
  Surveyor(result, sides, policy, options, observer).run();
  group_timeouts(result);
  return result;
}

}  // namespace overrun
