#include "cli/command.hpp"
#include "report/records.hpp"
#include "workspace/hindsight.hpp"
#include "workspace/sample.hpp"
#include "workspace/sync.hpp"

#include <algorithm>

// The commands that put something into the cache.
namespace overrun::cli {
namespace {

Source with_options(const Source& source, const Arguments& arguments) {
  return {arguments.name.value_or(source.name), arguments.url.value_or(source.url),
          arguments.project.value_or(source.project),
          arguments.build_name.value_or(source.build_template),
          arguments.ca_file.value_or(source.ca_file)};
}

void report_follow_ups(const Context& context, Workspace& workspace) {
  for (const auto& line : follow_up_news(workspace)) context.say(line);
}

auto sync_given_or_all(const Context& context, Workspace& workspace, const SyncOptions& options) {
  const auto& arguments = context.arguments;
  if (arguments.words.empty()) return sync_all(workspace, options, context.observer);
  const auto source = with_options({.url = arguments.words.front()}, arguments);
  return sync_source(workspace, source, options, context.observer);
}

int count(std::size_t number) {
  return static_cast<int>(number);
}

}  // namespace

int import_files(const Context& context) {
  const auto& arguments = context.arguments;
  if (arguments.words.empty()) throw UsageError("import needs a file or folder");
  const auto workspace = context.open();
  const auto report = workspace->import(
      {arguments.words.begin(), arguments.words.end()},
      {arguments.filter.project, arguments.filter.build, arguments.filter.site, arguments.date},
      context.observer);
  if (report.files == 0) return context.conclude({}, report.failures);
  context.summarise({{"files", count(report.files)},
                     {"runs", count(report.runs)},
                     {"new_runs", count(report.new_runs)},
                     {"failures", report.failures}},
                    report.summary());
  if (report.new_runs > 0) report_follow_ups(context, *workspace);
  return context.conclude(report.notes, report.failures);
}

int sync(const Context& context) {
  const auto& arguments = context.arguments;
  if (arguments.words.size() > 1) throw UsageError("sync takes one address; put it in quotes");
  if (arguments.days && arguments.filter.from && arguments.filter.to)
    throw UsageError("--days cannot go with both --from and --to");
  if (arguments.words.empty() && (arguments.project || arguments.build_name)) {
    throw UsageError(
        "--project and --build-name go with an address; `overrun sources edit` changes a saved "
        "one");
  }
  SyncOptions options{.days = {arguments.days, arguments.filter.from, arguments.filter.to}};
  if (arguments.outputs) options.output_budget = static_cast<std::size_t>(*arguments.outputs);
  if (arguments.connections) options.http.connections = *arguments.connections;
  if (arguments.stall) options.http.stall = Seconds(*arguments.stall);
  options.http.ca_file = arguments.ca_file.value_or("");
  const auto workspace = context.open();
  const auto report = sync_given_or_all(context, *workspace, options);
  if (report.failures.empty() || report.submissions > 0) {
    context.summarise({{"submissions", count(report.submissions)},
                       {"new_runs", count(report.new_runs)},
                       {"outputs", count(report.outputs)},
                       {"requests", count(report.requests)},
                       {"failures", report.failures}},
                      report.summary());
  }
  if (report.new_runs > 0) report_follow_ups(context, *workspace);
  return context.conclude(report.notes, report.failures);
}

int sources(const Context& context) {
  const auto& arguments = context.arguments;
  const auto& words = arguments.words;
  const auto action = words.empty() ? "list" : words.front();
  const auto workspace = context.open();
  const auto saved = saved_sources(*workspace);
  if (action == "list" && words.size() <= 1) {
    auto writer = context.writer("name project url");
    for (const auto& source : saved) writer.add(source_record(source));
    writer.finish();
  } else if (action == "add" && words.size() == 3) {
    save_source(*workspace, with_options({words[1], words[2]}, arguments));
  } else if (action == "edit" && words.size() == 2) {
    const auto found = std::ranges::find(saved, words[1], &Source::name);
    if (found == saved.end()) throw Error("there is no source named '{}'", words[1]);
    save_source(*workspace, with_options(*found, arguments), found->name);
    if (arguments.project && *arguments.project != found->project)
      context.say(
          "Results that are stored already stay in their project; the next sync fills the new "
          "one.");
  } else if (action == "remove" && words.size() == 2) {
    forget_source(*workspace, words[1]);
  } else {
    throw UsageError("sources takes one of: list, add NAME URL, edit NAME [OPTIONS], remove NAME");
  }
  return exit_success;
}

int sample(const Context& context) {
  const auto& given = context.arguments.workspace;
  const auto options = load_sample(given, context.observer);
  Workspace workspace(options);
  context.say(sample_notice);
  if (options.sample && !given.cache.empty())
    context.say(fmt::format("{} is not empty, and was left as it is.", given.cache.string()));
  const auto checkout = default_checkout(workspace).value_or("").string();
  context.summarise({{"cache", workspace.cache_path().string()}, {"checkout", checkout}},
                    fmt::format("Its checkout is {}. Try: overrun {} advise", checkout,
                                options.sample ? "--sample" : "--cache " + options.cache.string()));
  for (const auto& part : sample_cases) {
    auto line = fmt::format("  {:<42}failures --project {}", part.title, part.project);
    if (!part.last_day.empty()) line += fmt::format(" --to {}", part.last_day);
    context.say(line);
  }
  return exit_success;
}

}  // namespace overrun::cli
