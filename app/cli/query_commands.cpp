#include "cli/command.hpp"
#include "report/records.hpp"
#include "report/timing_text.hpp"
#include "workspace/findings.hpp"
#include "workspace/hindsight.hpp"
#include "workspace/listings.hpp"
#include "workspace/sample.hpp"
#include "workspace/types.hpp"

// The commands that print rows.
namespace overrun::cli {

int runs(const Context& context) {
  return print_rows(context, "started< site? build test status! seconds", no_match,
                    [](Workspace& workspace, const Filter& filter, Names&, const RecordSink& sink) {
                      each_run(workspace, filter, sink);
                    });
}

int cases(const Context& context) {
  return print_rows(
      context, "started?< build test case status! seconds",
      "No stored output that matches the filter holds cases.",
      [](Workspace& workspace, const Filter& filter, Names& notes, const RecordSink& sink) {
        if (const auto count = each_case(workspace, filter, sink))
          notes.push_back(fmt::format("{}: {}", counted(count, "run"), truncation_hint));
      });
}

int builds(const Context& context) {
  return print_rows(
      context, "day< site? build state! complete? revision? facets?", no_match,
      [](Workspace& workspace, const Filter& filter, Names& notes, const RecordSink& sink) {
        constexpr std::size_t most_named = 3;
        if (const auto unknown = each_build(workspace, filter, sink); !unknown.empty())
          notes.push_back(fmt::format("{}: {}", some_of(unknown, most_named), unknown_mode_hint));
      });
}

int risks(const Context& context) {
  return write_rows(context,
                    "level timeout_chance test build limit? worst_seconds? runs? timeouts? "
                    "limit_source? reaches_limit?",
                    no_match, [&](Workspace& workspace, Names& notes, RowWriter& writer) {
                      const auto findings = assess_timeouts(
                          workspace, context.arguments.filter, context.arguments.limit,
                          context.observer, Tests::all_without_advice);
                      writer.add_all(findings.risks.size(), [&](std::size_t i) {
                        return risk_record(*findings.risks[i]);
                      });
                      notes = findings.notes;
                    });
}

int coverage(const Context& context) {
  return print_rows(
      context, "test family build before after inferred?", "No test at risk has case times.",
      [&](Workspace& workspace, const Filter& filter, Names&, const RecordSink& sink) {
        const auto findings =
            assess_timeouts(workspace, filter, context.arguments.limit, context.observer);
        std::vector<Change> changes;
        for (const auto* advice : findings.advice) changes.push_back(advice->change);
        std::set<std::pair<std::string, std::string>> printed;
        for (const auto* advice : findings.advice) {
          if (!printed.emplace(advice->risk.project, advice->risk.test).second) continue;
          for (const auto& record : coverage_records(*advice, findings.coverage(*advice, changes)))
            sink(record);
        }
      });
}

int types(const Context& context) {
  return print_rows(
      context, "build kind? type tests? cases? seconds! share? option removable?",
      "No stored output that matches the filter has times of cases with types.",
      [&](Workspace& workspace, const Filter& filter, Names& notes, const RecordSink& sink) {
        std::size_t without_times = 0;
        auto of_all_tests = filter;
        of_all_tests.test.clear();
        for (const auto& project : workspace.projects(filter)) {
          const auto survey = survey_project(workspace, project, of_all_tests,
                                             context.arguments.limit, context.observer);
          for (const auto& build : types_of_builds(workspace, survey, filter, context.observer)) {
            without_times += build.tests_without_times;
            for (const auto& cost : build.costs)
              sink(type_record(build.project, build.build, cost, build.removable));
          }
        }
        if (without_times > 0) {
          notes.push_back(fmt::format("Not counted, for lack of case times: {} in these builds.",
                                      counted(without_times, "test")));
        }
      });
}

int follow_up(const Context& context) {
  return print_rows(context, "test build action? effect! note",
                    "No patch has been saved; patch does so with --apply, --output or --remember.",
                    [](Workspace& workspace, const Filter& filter, Names&, const RecordSink& sink) {
                      for (const auto& result : follow_ups(workspace, filter))
                        sink(follow_up_record(result));
                    });
}

int stale(const Context& context) {
  return print_rows(
      context, "file line test pattern certain", "Every entry matches a test or case.",
      [&](Workspace& workspace, const Filter& filter, Names&, const RecordSink& sink) {
        std::optional<Path> source = context.arguments.source;
        if (!source) source = default_checkout(workspace);
        if (!source) throw UsageError("stale reads a checkout: give it with --source");
        for (const auto& entry : stale_entries(workspace, filter, *source))
          sink(stale_record(entry));
      });
}

int backtest(const Context& context) {
  return print_rows(
      context,
      "project nights forecasts! interval_held median_error timeouts? timeouts_warned? warnings? "
      "warnings_borne_out? first_timeouts? first_timeouts_warned? baseline_warnings? "
      "baseline_timed_out?",
      no_match, [&](Workspace& workspace, const Filter& filter, Names&, const RecordSink& sink) {
        for (const auto& score :
             overrun::backtest(workspace, filter, context.arguments.limit, context.observer))
          sink(backtest_record(score));
      });
}

int pull_requests(const Context& context) {
  return print_rows(context, "pull_request build test verdict! seconds? base_seconds?",
                    "No pull-request build differs from its base.",
                    [](Workspace& workspace, const Filter& filter, Names&, const RecordSink& sink) {
                      for (const auto& finding : pull_request_findings(workspace, filter))
                        sink(pull_request_record(finding));
                    });
}

}  // namespace overrun::cli
