#include "workspace/types.hpp"

#include "advice/type_options.hpp"
#include "base/parallel.hpp"
#include "cache/query.hpp"
#include "cache/scans.hpp"
#include "timing/parameters.hpp"
#include "timing/reconcile_logs.hpp"
#include "timing/side_runs.hpp"

namespace overrun {
namespace {

/// The last regular submissions of a build.
std::vector<SubmissionPtr> last_submissions(const History& history, const std::string& build,
                                            const Policy& policy) {
  const SideSubmissions sides(history.submissions, history.gap_ends, policy.baseline_nights);
  std::vector<SubmissionPtr> own;
  std::ranges::copy_if(
      history.submissions, std::back_inserter(own),
      [&](const SubmissionPtr& each) { return each->build == build && each->run_count > 0; });
  const auto is_side = [&](const SubmissionPtr& each) { return !sides.is_regular(*each); };
  if (!std::ranges::all_of(own, is_side)) std::erase_if(own, is_side);
  const auto count = std::min(own.size(), parameters::remedies::submissions_for_types);
  return {own.end() - static_cast<std::ptrdiff_t>(count), own.end()};
}

struct CasesOfBuild {
  std::vector<TestCases> tests;
  std::size_t without_times = 0;
};

/// A test with advice has a model that reaches past its timeouts. Others are fitted here.
CasesOfBuild read_cases(Cache& cache, const Policy& policy, const Survey& survey,
                        const std::string& build, const std::optional<Names>& names,
                        const Observer& observer) {
  const auto submissions = last_submissions(survey.history, build, policy);
  CasesOfBuild found;
  for (auto& test : load_tests(cache, submissions, names)) {
    observer.throw_if_cancelled();
    std::optional<TestCases> cases;
    if (const auto* advice = survey.find_advice(test.test, build);
        advice != nullptr && advice->model) {
      cases = {test.test, *advice->model};
    } else {
      load_all_details(cache, test);
      reconcile_logs(test);
      const auto newest = std::ranges::max_element(test.series, {}, [](const Series& series) {
        return series.runs.back().submission->started;
      });
      cases = cases_of_test(test.test, *newest, policy);
    }
    if (cases && !cases->model.cases.empty()) {
      found.tests.push_back(std::move(*cases));
    } else {
      ++found.without_times;
    }
  }
  return found;
}

/// The tests that the options of these tests' libraries act on.
Names tests_of_libraries(Cache& cache, const Policy& policy, const std::vector<Advice*>& at_risk) {
  std::vector<TestCases> tests;
  for (const auto* advice : at_risk) tests.push_back({advice->risk.test, *advice->model});
  const auto libraries = libraries_in(tests, policy);
  Names names;
  for (const auto& entry : list_test_names(cache)) {
    const auto acts_on_it = [&](const Library* library) {
      return any_glob_matches(library->tests, entry.second);
    };
    if (std::ranges::any_of(libraries, acts_on_it)) names.push_back(entry.second);
  }
  return names;
}

}  // namespace

void add_type_options(Workspace& workspace, Survey& survey, const Observer& observer) {
  std::map<std::string, std::vector<Advice*>> by_build;
  for (auto& [test, builds] : survey.advice) {
    for (auto& advice : builds) {
      if (may_gain_from_an_option(advice, workspace.policy()))
        by_build[advice.risk.build].push_back(&advice);
    }
  }
  const auto& policy = workspace.policy();
  const auto add_to = [&](Cache& cache, const std::string& build) {
    const auto& at_risk = by_build.at(build);
    const auto cases = read_cases(cache, policy, survey, build,
                                  tests_of_libraries(cache, policy, at_risk), observer);
    offer_type_options(at_risk, cases.tests, policy);
  };
  Names builds;
  for (const auto& entry : by_build) builds.push_back(entry.first);
  // Each further connection would have to make the copy again.
  if (workspace.cache().is_copy()) {
    for (const auto& build : builds) add_to(workspace.cache(), build);
    return;
  }
  for_each_in_parallel(builds.size(), [&](std::size_t index) {
    Cache cache(workspace.cache_path());
    add_to(cache, builds[index]);
  });
}

std::vector<BuildTypes> types_of_builds(Workspace& workspace, const Survey& survey,
                                        const Filter& filter, const Observer& observer) {
  std::set<std::string> builds;
  for (const auto& submission : survey.history.submissions) {
    if (workspace.selects(filter, submission->build, submission->site))
      builds.insert(submission->build);
  }
  std::vector<BuildTypes> all;
  for (const auto& build : builds) {
    observer.progress({"Reading cases", all.size(), builds.size()});
    auto [tests, without_times] =
        read_cases(workspace.cache(), workspace.policy(), survey, build, std::nullopt, observer);
    auto removable = removable_options(build, tests, workspace.policy());
    std::erase_if(tests, [&](const TestCases& test) { return !filter.has_test(test.test); });
    all.push_back({survey.history.project, build, type_costs(tests, workspace.policy()),
                   std::move(removable), without_times});
  }
  return all;
}

}  // namespace overrun
