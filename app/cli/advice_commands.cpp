#include "cli/command.hpp"
#include "report/advice_text.hpp"
#include "report/records.hpp"
#include "report/summary_rows.hpp"
#include "workspace/findings.hpp"
#include "workspace/patching.hpp"
#include "workspace/sample.hpp"
#include "workspace/setup_check.hpp"
#include "workspace/trying.hpp"

#include <ostream>

// `check`, `advise`, `patch` and `try`, which share the user's own choice of cases and the
// checkout.
namespace overrun::cli {
namespace {

Findings findings_for(const Context& context, Workspace& workspace,
                      std::optional<Path> source = std::nullopt) {
  const auto& arguments = context.arguments;
  if (arguments.source) source = *arguments.source;
  if (source) Checkout::require_folder(*source);
  return assess_timeouts(workspace, arguments.filter, arguments.limit, context.observer,
                         Tests::at_risk, {arguments.style.value_or(""), source});
}

PatchChoices choices_of(const Arguments& arguments) {
  return {.remedy = action_named(arguments.remedy.value_or("")),
          .option = arguments.option.value_or(""),
          .disable = arguments.disable,
          .enable = arguments.enable,
          .keep_output = arguments.keep_output};
}

std::string why_no_advice(const Findings& findings, const Arguments& arguments) {
  if (findings.surveys.empty()) return std::string(empty_cache_hint);
  if (findings.risks.empty() && !findings.left_tests_unread()) return std::string(no_match);
  if (findings.advice.empty()) return "No test is near its limit.";
  return fmt::format("The remedy {} is on offer for none of the tests at risk.",
                     arguments.remedy.value_or(""));
}

/// The options that select the same findings and make the same choices in another command.
std::string same_choices(const Arguments& arguments) {
  const auto& filter = arguments.filter;
  std::string options;
  const auto add = [&](std::string_view flag, const std::string& value) {
    if (!value.empty()) options += fmt::format(" --{} {}", flag, shell_word(value));
  };
  add("project", filter.project);
  add("build", filter.build);
  add("site", filter.site);
  add("test", filter.test);
  add("status", filter.status);
  add("facet", arguments.facets);
  add("from", filter.from ? day_text(*filter.from) : "");
  add("to", filter.to ? day_text(*filter.to) : "");
  add("limit", arguments.limit ? fmt::format("{}", *arguments.limit) : "");
  add("source", arguments.source.value_or(""));
  add("style", arguments.style.value_or(""));
  add("remedy", arguments.remedy.value_or(""));
  add("option", arguments.option.value_or(""));
  for (const auto& glob : arguments.disable) add("disable", glob);
  for (const auto& glob : arguments.enable) add("enable", glob);
  return options;
}

void print_advice(const Context& context, const std::vector<Advice>& advice, bool is_sample) {
  if (advice.empty()) return;
  const auto& arguments = context.arguments;
  Listing listing{.headline = advice_headline(advice),
                  .columns = advice_summary_columns,
                  .detail_of_row =
                      [&](std::size_t row) {
                        return advice_text(advice[row], arguments.verbose ? Alternatives::in_full
                                                                          : Alternatives::in_short);
                      },
                  .is_picked = !arguments.filter.test.empty()};
  for (const auto& one : advice) listing.rows.push_back(advice_summary(one));
  const auto& worst = advice.front().risk;
  if (!print_listing(context, listing) && !listing.is_picked) {
    auto narrowed = arguments;
    narrowed.filter.test = worst.test;
    narrowed.filter.build = worst.build;
    context.next_step = "advise" + same_choices(narrowed);
  } else if (std::ranges::none_of(advice, [](const Advice& one) { return one.change.is_edit(); }) ||
             (!is_sample && advice.front().doubts().contains(Doubt::forecast) &&
              advice.front().cases_from_folder == 0)) {
    context.next_step = "measure --build-dir DIR --test " + shell_word(worst.test);
  } else if (is_sample) {
    context.next_step = "patch" + same_choices(arguments);
  } else if (arguments.option) {
    context.next_step =
        "patch" + same_choices(arguments) + (arguments.source ? "" : " --source DIR");
  } else {
    context.next_step = "try --build-dir DIR" + same_choices(arguments);
  }
}

}  // namespace

int check(const Context& context) {
  const auto& arguments = context.arguments;
  if (arguments.source) Checkout::require_folder(*arguments.source);
  const auto workspace = context.open();
  const auto points = check_setup(*workspace, arguments.filter, arguments.limit, arguments.source,
                                  context.observer);
  if (arguments.format == Format::table) {
    context.terminal.out << setup_text(points);
  } else {
    std::vector<Record> records;
    for (const auto& point : points) records.push_back(setup_record(point));
    context.print(records, "project topic ok finding cure");
  }
  context.next_step += same_choices(arguments);
  if (!points.empty()) return exit_success;
  return context.conclude(
      {std::string(workspace->projects({}).empty() ? empty_cache_hint : no_match)}, {});
}

int advise(const Context& context) {
  const auto& arguments = context.arguments;
  const auto workspace = context.open();
  const auto findings = findings_for(context, *workspace);
  const auto plan = plan_patch(findings, choices_of(arguments));
  const auto planned = planned_advice(plan);
  if (arguments.format == Format::table) {
    print_advice(context, planned, workspace->is_sample());
  } else {
    auto writer = context.writer("build test limit cause action disable enable forecast reason");
    writer.add_all(planned.size(), [&](std::size_t i) { return advice_record(planned[i]); });
    writer.finish();
  }
  auto notes = findings.notes;
  if (plan.items.empty()) notes.push_back(why_no_advice(findings, arguments));
  if (workspace->is_sample()) notes.emplace_back(sample_notice);
  return context.conclude(notes, {});
}

int patch(const Context& context) {
  const auto& arguments = context.arguments;
  const auto workspace = context.open();
  if (arguments.ini_section) {
    const auto before = findings_for(context, *workspace);
    const auto build = remember_ini_section(*workspace, plan_patch(before, choices_of(arguments)),
                                            *arguments.ini_section);
    context.say(
        fmt::format("{} now gives that section for {}.", workspace->policy_path().string(), build));
  }
  const auto findings = findings_for(context, *workspace);
  const auto plan = plan_patch(findings, choices_of(arguments));
  if (!arguments.style && !plan.target.source)
    throw UsageError("patch needs --source DIR, or --style filter");
  if (arguments.apply && arguments.style && !style_needs_source(*arguments.style))
    throw UsageError("style {} edits no file, so there is nothing to --apply", *arguments.style);
  const auto made = worded_patch(plan);

  if (arguments.message) write_file(*arguments.message, made.commit_message);
  if (arguments.output) save_patch(*workspace, made, *arguments.output);
  if (arguments.apply) apply_patch(*workspace, made, *plan.target.source);
  if (arguments.remember) remember_patch(*workspace, made);
  if (arguments.format != Format::table) {
    context.print({Record{{"style", made.style},
                          {"patch", made.text},
                          {"commit_message", made.commit_message},
                          {"warnings", made.warnings},
                          {"left_out", made.left_out},
                          {"questions", made.questions}}});
  } else if (!arguments.output) {
    context.terminal.out << made.text;
  }

  auto notes = findings.policy_warnings;
  for (const auto& warning : made.warnings) notes.push_back("Warning: " + warning);
  for (const auto& reason : made.left_out) notes.push_back("Left out: " + reason);
  if (!made.left_out.empty())
    notes.emplace_back(
        "`overrun advise --source DIR` lists the remedies that this checkout supports; --remedy "
        "picks one.");
  if (made.text.empty() && made.left_out.empty() && made.questions.empty()) {
    notes.emplace_back(findings.surveys.empty() ? empty_cache_hint : "There is nothing to change.");
  }
  if (arguments.apply && !made.edits.empty())
    notes.push_back(fmt::format("Edited {}.", counted(made.edits.size(), "file")));
  if (arguments.apply || arguments.output) {
    if (!made.text.empty()) context.next_step = "followup  # once a night has run with the patch";
  } else if (!made.edits.empty()) {
    context.next_step =
        "patch --apply" + same_choices(arguments) + (arguments.keep_output ? " --keep-output" : "");
  }
  return context.conclude(notes, made.questions);
}

int try_patch(const Context& context) {
  const auto& arguments = context.arguments;
  if (!arguments.build_dir)
    throw UsageError("try needs your build folder: give it with --build-dir");
  const BuildFolder folder(*arguments.build_dir, arguments.config.value_or(""), context.observer);
  const auto workspace = context.open();
  const auto findings = findings_for(context, *workspace, folder.checkout());
  const auto plan = plan_patch(findings, choices_of(arguments));
  auto report = overrun::try_patch(plan, folder, launcher_of(arguments), context.observer);

  std::vector<Record> rows;
  for (const auto& tried : report.tried) {
    for (const auto& test : tried.trial.tests) rows.push_back(tried_record(tried, test));
    (tried.has_worked() ? report.notes : report.failures).push_back(trial_text(tried));
  }
  context.print(rows, "test status! seconds forecast_seconds? limit cases_run cases_lost");
  if (report.tried.empty() && report.failures.empty() && !report.cancelled) {
    if (!arguments.filter.test.empty())
      folder.tests_matching(arguments.filter.test);  // a typo throws
    report.notes.push_back(plan.items.empty()
                               ? why_no_advice(findings, arguments)
                               : "No change is advised, so there is nothing to try.");
  }
  if (!report.tried.empty() && findings.target.source) {
    auto with_checkout = arguments;
    with_checkout.source = findings.target.source->string();
    context.next_step = "patch --apply" + same_choices(with_checkout);
  }
  const int code = context.conclude(report.notes, report.failures);
  if (report.cancelled) throw Cancelled();
  return code;
}

}  // namespace overrun::cli
