#include "execute/trial.hpp"

#include "execute/fixtures.hpp"
#include "execute/test_program.hpp"
#include "execute/verdict.hpp"
#include "frameworks/frameworks.hpp"

#include <algorithm>

namespace overrun {
namespace {

constexpr double ctest_default_limit = 1500;

using CaseSet = std::set<std::string>;

std::vector<const ListedTest*> parts_among(const std::vector<ListedTest>& tests,
                                           const TrialTarget& target) {
  std::vector<const ListedTest*> parts;
  for (const auto& test : tests) {
    if (has(target.parts, test.name) && !test.is_disabled) parts.push_back(&test);
  }
  return parts;
}

/// Whether the log is a better witness of what the test runs than its program's list.
bool names_every_case(const CaseLog& log, const LocalResult& run) {
  const auto* framework = framework_with(log.framework);
  return framework != nullptr && !log.cases.empty() && !log.truncated && run.end.succeeded() &&
         !framework->may_list_sections(log);
}

/// Adds the cases that the part runs, or would if it came to its end, to `running`.
TriedTest run_part(const ListedTest& part, const TrialTarget& target, const LocalRunner& runner,
                   CaseSet& running) {
  const TestProgram program(part, runner, target.framework);
  auto call = program.own_call();
  if (program.framework() != nullptr) program.framework()->drop_results_file(call);
  const double limit = target.limit.value_or(part.limit.value_or(ctest_default_limit));
  auto run = runner.run(program.command(call), limit);
  run.is_out_of_time |= run.seconds > limit;
  TriedTest tried{.name = part.name,
                  .status = ctest_verdict(part, run),
                  .seconds = run.seconds,
                  .limit = limit,
                  .last_lines = run.end.last_lines};

  const auto log = read_case_log(run.output);
  CaseSet logged;
  for (const auto& result : log.cases) {
    if (logged.insert(result.name).second && result.seconds) tried.finished.push_back(result);
  }
  if (names_every_case(log, run)) {
    tried.cases_run = static_cast<int>(logged.size());
    running.merge(logged);
    return tried;
  }
  running.insert(program.cases().begin(), program.cases().end());
  if (tried.status == Status::passed && program.framework() != nullptr) {
    tried.cases_run = static_cast<int>(program.cases().size());
  } else if (log.framework != Framework::none) {
    tried.cases_run = static_cast<int>(logged.size());
  }
  return tried;
}

}  // namespace

Trial run_trial(const BuildFolder& folder, const std::vector<ListedTest>& patched,
                const TrialTarget& target, const Names& launcher, const Observer& observer) {
  const LocalRunner runner{launcher, observer.cancelled};
  const auto parts = parts_among(patched, target);
  if (parts.empty()) return {};
  Fixtures fixtures(patched, runner);
  for (const auto* part : parts) fixtures.prepare_for(*part);

  Names before;
  for (const auto* own : parts_among(folder.tests(), target))
    std::ranges::copy(TestProgram(*own, runner, target.framework).cases(),
                      std::back_inserter(before));

  Trial trial;
  CaseSet running;
  for (const auto* part : parts) {
    observer.progress({"Trying " + part->name, trial.tests.size(), parts.size()});
    trial.tests.push_back(run_part(*part, target, runner, running));
  }
  if (before.empty()) return trial;
  running.insert(target.cases_meant_to_go.begin(), target.cases_meant_to_go.end());
  std::erase_if(before, [&](const std::string& name) { return running.contains(name); });
  trial.cases_lost = std::move(before);
  return trial;
}

}  // namespace overrun
