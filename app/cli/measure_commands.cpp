#include "cli/command.hpp"
#include "report/measure_records.hpp"
#include "report/measure_text.hpp"
#include "report/timeline_json.hpp"
#include "workspace/measuring.hpp"

#include <ostream>
#include "report/owner_report.hpp"

// `measure` and `measurements`.
namespace overrun::cli {
namespace {

constexpr std::size_t cases_summarised = 3;
constexpr std::size_t differences_shown = 8;

MeasureRequest measure_request(const Arguments& arguments) {
  if (!arguments.build_dir || arguments.filter.test.empty())
    throw UsageError("measure needs --build-dir DIR and --test GLOB");
  return {.project = arguments.filter.project,
          .test_glob = arguments.filter.test,
          .build = arguments.filter.build,
          .limit = arguments.limit,
          .options = {.case_glob = arguments.case_name.value_or(""),
                      .budget_seconds = arguments.budget,
                      .launcher = launcher_of(arguments),
                      .trace = arguments.trace || arguments.timeline,
                      .keeps_timelines = arguments.timeline.has_value()}};
}

/// Before hours of measuring, not after.
void require_folders_of_outputs(const Arguments& arguments) {
  for (const auto& file : {arguments.report, arguments.timeline}) {
    if (file && !std::filesystem::is_directory(std::filesystem::absolute(*file).parent_path()))
      throw Error("cannot write {}: its folder does not exist", *file);
  }
}

std::vector<MeasuredView> views_of(const MeasureReport& report, const MeasureReport& against) {
  std::vector<const MeasuredTest*> others;
  for (const auto& test : against.tests) others.push_back(&test.run.measured);
  std::vector<MeasuredView> views;
  for (const auto& [run, dashboard] : report.tests) {
    MeasuredView view{&run.measured, dashboard, {}, CaseComparer(run.measured, others)};
    for (const auto& name : run.order) view.cases.push_back(run.measured.find(name));
    views.push_back(std::move(view));
  }
  return views;
}

void print_cases(const Context& context, const std::vector<MeasuredView>& views,
                 std::string_view columns) {
  auto writer = context.writer(columns);
  for (const auto& view : views) {
    for (const auto* measured : view.cases) {
      writer.add(measured_case_record(*view.test, *measured, view.dashboard,
                                      view.comparer.comparisons_of(*measured)));
    }
  }
  writer.finish();
}

void print_differences(const Context& context, const CasePair& comparison) {
  std::vector<Record> rows;
  for (const auto& pair : comparison.activities()) {
    if (rows.size() < differences_shown) rows.push_back(activity_pair_record(pair));
  }
  context.print(rows, "seconds other_seconds calls other_calls name");
}

/// The slowest cases in words, below their table.
void summarise_cases(const Context& context, const MeasuredView& view) {
  constexpr std::size_t comparisons_shown = 2;
  auto& out = context.terminal.out;
  std::set<const MeasuredCase*> summarised;
  for (const auto* measured : view.slowest(cases_summarised)) {
    summarised.insert(measured);
    auto comparisons = view.comparer.comparisons_of(*measured);
    std::erase_if(comparisons,
                  [&](const CasePair& pair) { return summarised.contains(pair.other); });
    comparisons.resize(std::min(comparisons.size(), comparisons_shown));
    if (!measured->breakdown && comparisons.empty()) continue;
    out << '\n' << wrapped(one_line(case_summary(*measured, view.test->test)), "");
    for (const auto& comparison : comparisons) {
      out << wrapped(one_line(comparison_text(comparison)), "");
      if (comparison.differs() || !comparison.other_folder.empty())
        print_differences(context, comparison);
    }
  }
}

void save_owner_report(const Path& file, const std::vector<MeasuredView>& views) {
  const auto document = owner_report(views);
  write_file(file, lower(file.extension().string()).starts_with(".htm") ? to_html(document)
                                                                        : to_markdown(document));
}

}  // namespace

int measure(const Context& context) {
  const auto& arguments = context.arguments;
  const auto request = measure_request(arguments);
  require_folders_of_outputs(arguments);
  const auto configuration = arguments.config.value_or("");
  const BuildFolder folder(*arguments.build_dir, configuration, context.observer);
  std::optional<BuildFolder> other_folder;
  if (arguments.against) {
    other_folder.emplace(*arguments.against, configuration, context.observer);
    if (other_folder->path() == folder.path())
      throw UsageError("--against needs another folder than --build-dir");
    other_folder->tests_matching(request.test_glob);
  }
  const auto workspace = context.open();
  auto report = run_measure(*workspace, folder, request, context.observer);
  MeasureReport against;
  if (other_folder && !report.cancelled) {
    auto second = request;
    second.build.clear();
    second.may_infer_build = false;
    second.options.keeps_timelines = false;
    against = run_measure(*workspace, *other_folder, second, context.observer);
    for (const auto& note : against.notes) report.notes.push_back(*arguments.against + ": " + note);
    std::ranges::copy(against.failures, std::back_inserter(report.failures));
  }

  const auto views = views_of(report, against);
  print_cases(context, views,
              request.options.trace
                  ? "test? status seconds! host_seconds? copy_seconds? allocation_seconds? "
                    "kernel_seconds? launches? limited_by case"
                  : "test status seconds! dashboard_seconds? case");
  for (const auto& view : views) {
    if (arguments.format == Format::table) summarise_cases(context, view);
  }
  if (arguments.report && !views.empty()) save_owner_report(*arguments.report, views);
  if (arguments.timeline && !views.empty()) {
    std::vector<Timeline> timelines;
    for (auto& test : report.tests)
      std::ranges::move(test.run.timelines, std::back_inserter(timelines));
    write_file(*arguments.timeline, timeline_json(timelines));
  }
  if (report.cancelled || against.cancelled) throw Cancelled();
  context.next_step += " --test " + shell_word(request.test_glob);
  std::ranges::move(effects_on_forecasts(*workspace, request, report, context.observer),
                    std::back_inserter(report.notes));
  return context.conclude(report.notes, report.failures);
}

int measurements(const Context& context) {
  const auto& arguments = context.arguments;
  const auto workspace = context.open();
  if (arguments.words == Names{"forget"}) {
    const auto count = forget_measurements(*workspace, arguments.filter);
    return context.conclude({fmt::format("Forgot {}.", counted(count, "measured test"))}, {});
  }
  if (!arguments.words.empty() && arguments.words != Names{"list"})
    throw UsageError("measurements takes one of: list, forget");

  const auto stored = stored_measurements(*workspace, arguments.filter);
  const auto findings = assess_timeouts(*workspace, arguments.filter, std::nullopt,
                                        context.observer, Tests::all_without_advice);
  std::vector<MeasuredView> views;
  for (const auto& test : stored)
    views.push_back(
        view_of(test, dashboard_times(*workspace, findings, test.test, test.build), stored));
  print_cases(context, views, "build_dir? build? test status seconds! limited_by? case");
  if (arguments.report) save_owner_report(*arguments.report, views);
  if (stored.empty()) context.say("Nothing has been measured. `overrun measure` does that.");
  return exit_success;
}

}  // namespace overrun::cli
