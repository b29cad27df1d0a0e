#include "execute/trial.hpp"

#include "execute/fixtures.hpp"
#include "execute/test_program.hpp"
#include "execute/verdict.hpp"
#include "frameworks/frameworks.hpp"

#include <algorithm>

namespace overrun {
namespace {

constexpr double ctest_default_limit = 1500;

using ListedParts = std::vector<const ListedTest*>;

ListedParts parts_among(const std::vector<ListedTest>& tests, const TrialTarget& target) {
  ListedParts parts;
  for (const auto& test : tests) {
    if (has(target.parts, test.name) && !test.is_disabled) parts.push_back(&test);
  }
  return parts;
}

/// Whether the log's entries are surely cases.
bool names_cases(const CaseLog& log) {
  const auto* framework = framework_with(log.framework);
  return framework != nullptr && !log.cases.empty() && !framework->may_list_sections(log);
}

class TrialRun {
 public:
  TrialRun(const TrialTarget& target, const LocalRunner& runner)
      : target_(target), runner_(runner) {}

  TriedTest run_part(const ListedTest& part) {
    const TestProgram program(part, runner_, target_.framework);
    const double limit = limit_of(part);
    auto run = run_whole(program, limit);
    run.is_out_of_time |= run.seconds > limit;
    TriedTest tried{.name = part.name,
                    .status = ctest_verdict(part, run),
                    .seconds = run.seconds,
                    .limit = limit,
                    .end = run.end};

    const auto log = read_case_log(run.output);
    const auto results = program.results_in(log);
    for (const auto& [name, result] : results) {
      if (!names_cases(log)) break;
      starts_[name] += 1;
      if (result.status == CaseStatus::passed) tried.passed.push_back(result);
      if (result.status == CaseStatus::skipped) skipped_.insert(name);
    }
    // A part that came to its end has shown what it runs. For any other, its list must tell.
    const bool log_is_whole = names_cases(log) && run.end.succeeded();
    if (!log_is_whole) listed_.insert(program.cases().begin(), program.cases().end());
    if (!log_is_whole && tried.status == Status::passed && program.framework() != nullptr) {
      tried.cases_run = static_cast<int>(program.cases().size());
    } else if (log.framework != Framework::none) {
      tried.cases_run = static_cast<int>(results.size());
    }
    return tried;
  }

  Names unmoved_cases() const {
    Names unmoved;
    for (const auto& [name, starts] : starts_) {
      if (starts > 1 || has(target_.cases_meant_to_go, name)) unmoved.push_back(name);
    }
    return unmoved;
  }

  /// `longest` bounds a run of the unpatched test, which is needed only to explain a skip.
  Names lost_cases(Names cases, const ListedParts& unpatched, double longest) const {
    std::erase_if(cases, [&](const std::string& name) {
      return has(target_.cases_meant_to_go, name) || target_.cases_off_already.contains(name);
    });
    const auto is_skipped = [&](const std::string& name) { return skipped_.contains(name); };
    const auto passed_before = std::ranges::any_of(cases, is_skipped)
                                   ? cases_that_pass(unpatched, longest)
                                   : std::set<std::string>();
    std::erase_if(cases, [&](const std::string& name) {
      if (is_skipped(name)) return !passed_before.contains(name);
      return starts_.contains(name) || listed_.contains(name);
    });
    return cases;
  }

  double limit_of(const ListedTest& part) const {
    return target_.limit.value_or(part.limit.value_or(ctest_default_limit));
  }

 private:
  LocalResult run_whole(const TestProgram& program, double limit) const {
    auto call = program.own_call();
    if (program.framework() != nullptr) program.framework()->drop_results_file(call);
    return runner_.run(program.command(call), limit);
  }

  std::set<std::string> cases_that_pass(const ListedParts& parts, double longest) const {
    std::set<std::string> passed;
    for (const auto* part : parts) {
      const auto run = run_whole(TestProgram(*part, runner_, target_.framework), longest);
      for (const auto& result : read_case_log(run.output).cases) {
        if (result.status == CaseStatus::passed) passed.insert(result.name);
      }
    }
    return passed;
  }

  const TrialTarget& target_;
  const LocalRunner& runner_;
  std::map<std::string, int> starts_;  // in how many parts
  std::set<std::string> skipped_;
  std::set<std::string> listed_;
};

}  // namespace

Names cases_of_parts(const std::vector<ListedTest>& tests, const TrialTarget& target,
                     const LocalRunner& runner) {
  Names cases;
  for (const auto* part : parts_among(tests, target))
    std::ranges::copy(TestProgram(*part, runner, target.framework).cases(),
                      std::back_inserter(cases));
  return cases;
}

Trial run_trial(const std::vector<ListedTest>& before, const std::vector<ListedTest>& after,
                const TrialTarget& target, const Names& launcher, const Observer& observer) {
  const LocalRunner runner{launcher, observer.cancelled};
  const auto parts = parts_among(after, target);
  if (parts.empty()) return {};
  Fixtures fixtures(after, runner);
  for (const auto* part : parts) fixtures.prepare_for(*part);

  Trial trial;
  const auto unpatched = parts_among(before, target);
  trial.cases_before = cases_of_parts(before, target, runner);
  TrialRun run(target, runner);
  double longest = run.limit_of(*parts.front());
  for (const auto* part : parts) {
    observer.progress({"Trying " + part->name, trial.tests.size(), parts.size()});
    longest += trial.tests.emplace_back(run.run_part(*part)).seconds;
  }
  observer.progress({"Looking for lost cases"});
  trial.cases_unmoved = run.unmoved_cases();
  trial.cases_lost = run.lost_cases(trial.cases_before, unpatched, longest);
  return trial;
}

}  // namespace overrun
