#include "cli/command.hpp"
#include "report/records.hpp"
#include "workspace/findings.hpp"
#include "workspace/patching.hpp"
#include "workspace/sample.hpp"

#include <ostream>

// `advise` and `patch`, which share the user's own choice of cases and the checkout.
namespace overrun::cli {
namespace {

PatchRequest request_for(const Context& context, Workspace& workspace, const Findings& findings) {
  const auto& arguments = context.arguments;
  const auto source = arguments.source ? Path(*arguments.source) : default_checkout(workspace);
  const auto style = arguments.style ? *arguments.style : detect_style(source);
  auto request = patch_request(findings, style, source,
                               arguments.remedy ? action_named(*arguments.remedy) : std::nullopt);
  request.keep_output = arguments.keep_output;
  if (!arguments.disable.empty() || !arguments.enable.empty())
    request.items = items_for_cases(findings, arguments.disable, arguments.enable);
  return request;
}

}  // namespace

int advise(const Context& context) {
  const auto& arguments = context.arguments;
  const auto workspace = context.open();
  const auto findings =
      assess_timeouts(*workspace, arguments.filter, arguments.limit, context.observer);
  const auto request = request_for(context, *workspace, findings);
  RowWriter writer(context.terminal.out, arguments.format,
                   split("build test limit cause action disable enable forecast reason", " "));
  for (const auto& item : request.items) {
    auto advice = supported_by(request, *item.advice);
    if (!arguments.disable.empty() || !arguments.enable.empty())
      advice = advice.what_if(item.change);
    if (arguments.format == Format::table) {
      context.terminal.out << advice_text(advice) << '\n';
    } else {
      writer.add(advice_record(advice));
    }
  }
  writer.finish();
  auto notes = findings.notes;
  if (request.items.empty()) {
    notes.emplace_back(findings.surveys.empty() ? empty_cache_hint
                       : findings.risks.empty() && !findings.left_tests_unread()
                           ? no_match
                           : "No test is near its limit.");
  }
  if (workspace->is_sample()) notes.emplace_back(sample_notice);
  return context.conclude(notes, {});
}

int patch(const Context& context) {
  const auto& arguments = context.arguments;
  const auto workspace = context.open();
  const auto findings =
      assess_timeouts(*workspace, arguments.filter, arguments.limit, context.observer);
  const auto request = request_for(context, *workspace, findings);
  if (!arguments.style && !request.source)
    throw UsageError("patch needs --source DIR, or --style filter");
  if (arguments.apply && !style_needs_source(request.style))
    throw UsageError("style {} edits no file, so there is nothing to --apply", request.style);
  const auto made = make_patch(request);

  if (arguments.message) write_file(*arguments.message, made.commit_message);
  if (arguments.output) save_patch(*workspace, made, *arguments.output);
  if (arguments.apply) apply_patch(*workspace, made, *request.source);
  if (arguments.remember) remember_patch(*workspace, made);
  if (arguments.format != Format::table) {
    context.print({Record{{"style", request.style},
                          {"patch", made.text},
                          {"commit_message", made.commit_message},
                          {"warnings", made.warnings},
                          {"left_out", made.left_out},
                          {"questions", made.questions}}});
  } else if (!arguments.output) {
    context.terminal.out << made.text;
  }

  Names notes;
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
  return context.conclude(notes, made.questions);
}

}  // namespace overrun::cli
