#include "workspace/measuring.hpp"

#include "cache/measured_tests.hpp"
#include "frameworks/frameworks.hpp"
#include "report/measure_text.hpp"
#include "timing/profile.hpp"

#include <chrono>
#include "model/configuration.hpp"
#include "workspace/local_limit.hpp"
#include "workspace/replays.hpp"

namespace overrun {
namespace {

/// Each store writes all of a test's cases.
constexpr auto store_interval = std::chrono::seconds(2);
constexpr std::size_t names_in_a_message = 4;

/// The most urgent first.
std::vector<const Risk*> risks_of(const Findings& findings, const std::string& test) {
  auto risks = findings.risks;
  std::erase_if(risks, [&](const Risk* risk) { return risk->test != test; });
  return risks;
}

const Risk* risk_in_named_build(std::vector<const Risk*> risks, const std::string& glob) {
  std::erase_if(risks, [&](const Risk* risk) {
    return !glob_matches(glob, risk->build) && risk->build != configuration_of(glob);
  });
  Names builds;
  for (const auto* risk : risks) builds.push_back(risk->build);
  if (builds.size() > 1)
    throw UsageError("a folder resembles one build, but {} matches {}", glob,
                     some_of(builds, names_in_a_message));
  return risks.empty() ? nullptr : risks.front();
}

const Risk* resembled_risk(Workspace& workspace, std::vector<const Risk*> risks,
                           const BuildFolder& folder, const MeasureRequest& request) {
  if (!request.build.empty()) return risk_in_named_build(risks, request.build);
  const auto namesake = std::ranges::find(risks, folder.setting("BUILDNAME"), &Risk::build);
  if (namesake != risks.end()) return *namesake;
  std::erase_if(risks, [](const Risk* risk) { return risk->level() == Level::ok; });
  if (!request.may_infer_build || risks.size() != 1) return nullptr;
  const auto mode = facet(workspace.policy().for_build(risks[0]->build).facets, "mode");
  const bool modes_differ =
      !mode.empty() && !folder.mode().empty() && (mode == "debug") != (folder.mode() == "debug");
  return modes_differ ? nullptr : risks[0];
}

TestHistory with_outputs(Workspace& workspace, const Risk& risk) {
  TestHistory test{risk.test, {*risk.worst().series}};
  auto& runs = test.series[0].runs;
  if (const auto& current = risk.worst().current; !current.empty())
    std::erase_if(runs, [&](const StoredRun& run) { return run.day() < current.front()->day(); });
  if (!runs.back().details) workspace.load_details(test);
  return test;
}

DashboardTimes times_in(const Series& series) {
  RunList runs;
  for (const auto& run : series.runs) runs.push_back(&run);
  DashboardTimes times;
  for (const auto& known : Profile(runs).cases) {
    if (known.seconds) {
      times.finished[known.name] = *known.seconds;
    } else if (known.bound > 0) {
      times.cut[known.name] = known.bound;
    }
  }
  return times;
}

MeasureTarget target_from(Workspace& workspace, const ListedTest& test, const Risk* risk) {
  if (risk == nullptr) return {&test};
  const auto history = with_outputs(workspace, *risk);
  MeasureTarget target{&test, times_in(history.series[0]), local_limit(risk->limit, test)};
  for (const auto& run : history.series[0].runs) {
    if (run.log() != nullptr && run.log()->framework != Framework::none)
      target.framework = framework_with(run.log()->framework);
  }
  return target;
}

/// Stores one test's measurement as it grows, on top of the last one of the same program.
class MeasurementKeeper {
 public:
  MeasurementKeeper(Workspace& workspace, const TestMeasurement& run, const Observer& observer)
      : workspace_(workspace), run_(run), observer_(observer) {}

  void store_if_due() {
    if (std::chrono::steady_clock::now() - stored_ > store_interval) store();
  }

  void store() {
    if (run_.order.empty()) return;
    stored_ = std::chrono::steady_clock::now();
    try {
      store_measured_test(workspace_.cache(), completed());
      failure_.reset();
      observer_.stored();
    } catch (const Error& error) {
      failure_ = error.what();  // the measuring goes on, and its results are still shown
    }
  }

  const std::optional<std::string>& failure() const { return failure_; }

 private:
  MeasuredTest completed() const {
    auto whole = run_.measured;
    for (const auto& earlier :
         list_measured_tests(workspace_.cache(), whole.test, WithTraces::yes)) {
      if (earlier.test == whole.test && earlier.folder == whole.folder)
        whole.complete_from(earlier);
    }
    return whole;
  }

  Workspace& workspace_;
  const TestMeasurement& run_;
  const Observer& observer_;
  std::chrono::steady_clock::time_point stored_;
  std::optional<std::string> failure_;
};

void measure_and_store(Workspace& workspace, const BuildFolder& folder, const MeasureTarget& target,
                       const MeasureOptions& options, const Observer& observer,
                       MeasureReport& report) {
  auto& run = report.tests.back().run;
  MeasurementKeeper keeper(workspace, run, observer);
  auto storing = observer;
  storing.stored = [&] { keeper.store_if_due(); };
  try {
    measure_test(folder, target, options, storing, run);

  } catch (const Cancelled&) {
    report.cancelled = true;
  } catch (const Error& error) {
    report.failures.push_back(fmt::format("{}: {}", target.test->name, error.what()));
  }
  keeper.store();
  if (keeper.failure())
    report.failures.push_back("the results were not kept: " + *keeper.failure());
}

/// Without those that only set a fixture up or clean it up, unless there is nothing else.
std::vector<const ListedTest*> tests_to_measure(const BuildFolder& folder, const std::string& glob,
                                                MeasureReport& report) {
  const auto matching = folder.tests_matching(glob);
  std::vector<const ListedTest*> tests;
  Names not_built;
  Names disabled;
  for (const auto* test : matching) {
    if (test->is_disabled) {
      disabled.push_back(test->name);
    } else if (!folder.is_built(*test)) {
      not_built.push_back(test->name);
    } else if (matching.size() == 1 || (test->sets_up.empty() && test->cleans_up.empty())) {
      tests.push_back(test);
    }
  }
  if (!not_built.empty())
    report.failures.push_back(fmt::format("not built in {}: {}", folder.path().string(),
                                          some_of(not_built, names_in_a_message)));
  if (!disabled.empty())
    (tests.empty() ? report.failures : report.notes)
        .push_back("disabled in this folder: " + some_of(disabled, names_in_a_message));
  return tests;
}

Findings findings_of_tests(Workspace& workspace, const MeasureRequest& request,
                           const Observer& observer) {
  return assess_timeouts(workspace, {.project = request.project, .test = request.test_glob},
                         request.limit, observer, Tests::all);
}

}  // namespace

MeasureReport run_measure(Workspace& workspace, const BuildFolder& folder, MeasureRequest request,
                          const Observer& observer) {
  MeasureReport report;
  const auto tests = tests_to_measure(folder, request.test_glob, report);
  if (tests.empty()) return report;
  request.options.shared_folder = user_data_folder();
  const auto findings = findings_of_tests(workspace, request, observer);
  for (const auto* test : tests) {
    const auto risks = risks_of(findings, test->name);
    const auto* resembled = resembled_risk(workspace, risks, folder, request);
    // Without a build of its own, the most urgent one still tells what to begin with.
    const auto* guide = resembled != nullptr || risks.empty() ? resembled : risks.front();
    auto target = target_from(workspace, *test, guide);
    if (request.limit) target.limit = request.limit;

    auto& entry = report.tests.emplace_back();
    entry.run.measured.project = guide != nullptr ? guide->project : request.project;
    entry.run.measured.build = resembled != nullptr ? resembled->build : request.build;
    if (resembled != nullptr) entry.dashboard = target.dashboard;
    if (resembled == nullptr && !request.build.empty())
      report.notes.push_back(
          fmt::format("Warning: no results have {} in a build {}.", test->name, request.build));
    measure_and_store(workspace, folder, target, request.options, observer, report);
    std::ranges::move(measurement_notes(entry.run, request.options.trace),
                      std::back_inserter(report.notes));
    if (report.cancelled) break;
  }
  std::erase_if(report.tests, [](const auto& test) { return test.run.order.empty(); });
  if (report.tests.empty() && report.failures.empty() && !report.cancelled)
    report.failures.push_back(
        fmt::format("no case of {} matches {}", request.test_glob,
                    request.options.case_glob.empty() ? "*" : request.options.case_glob));
  return report;
}

Names effects_on_forecasts(Workspace& workspace, const MeasureRequest& request,
                           const MeasureReport& report, const Observer& observer) {
  const auto findings = findings_of_tests(workspace, request, observer);
  Names texts;
  for (const auto& test : report.tests) {
    const auto& measured = test.run.measured;
    const auto is_at_risk = [](const Risk* risk) { return risk->level() != Level::ok; };
    if (std::ranges::none_of(risks_of(findings, measured.test), is_at_risk)) continue;
    texts.push_back(measuring_effect_text(
        measured, findings.advice_for(measured.project, measured.test, measured.build)));
  }
  return texts;
}

std::vector<MeasuredTest> stored_measurements(Workspace& workspace, const Filter& filter) {
  auto all = list_measured_tests(workspace.cache(), filter.test.empty() ? "*" : filter.test,
                                 WithTraces::yes);
  std::erase_if(all, [&](const MeasuredTest& test) {
    const bool is_of_other_project =
        !filter.project.empty() && !test.project.empty() && test.project != filter.project;
    return is_of_other_project || !filter.has_build(test.build);
  });
  return all;
}

std::size_t forget_measurements(Workspace& workspace, const Filter& filter) {
  const auto tests = stored_measurements(workspace, filter);
  for (const auto& test : tests) forget_measured_test(workspace.cache(), test);
  return tests.size();
}

DashboardTimes dashboard_times(Workspace& workspace, const Findings& findings,
                               const std::string& test, const std::string& build) {
  for (const auto* risk : risks_of(findings, test)) {
    if (risk->build == build) return times_in(with_outputs(workspace, *risk).series[0]);
  }
  return {};
}

}  // namespace overrun
