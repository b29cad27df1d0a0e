#include <ostream>
#include "cli/command.hpp"
#include "report/failure_records.hpp"
#include "report/failure_text.hpp"
#include "report/summary_rows.hpp"
#include "workspace/comparisons.hpp"
#include "workspace/nightly_report.hpp"
#include "workspace/tracking.hpp"

// The commands that compare builds and explain failures.

namespace overrun::cli {
namespace {

void print_or_save(const Context& context, const std::string& text) {
  if (context.arguments.output) return write_file(*context.arguments.output, text);
  context.terminal.out << text;
}

std::string_view comparison_columns(Compare subject) {
  if (subject == Compare::cases) return "verdict test case ratio low? high? stands_out? note?";
  return "verdict test ratio low high stands_out? note?";
}

std::string_view why_no_failures(Workspace& workspace, const Filter& filter,
                                 const Failures& found) {
  if (workspace.projects({}).empty()) return empty_cache_hint;
  if (found.nights.empty() || !has_test(workspace, filter)) return no_match;
  return "No selected test has failed, in the builds that ran.";
}

void print_groups(const Context& context, const std::vector<FailureGroup>& groups) {
  const auto& filter = context.arguments.filter;
  const auto fresh = std::ranges::count(groups, FailureState::fresh, &FailureGroup::state);
  Listing listing{
      .headline = fmt::format("{} of failures, {} new.", counted(groups.size(), "group"), fresh),
      .columns = group_summary_columns,
      .detail_of_row = [&](std::size_t row) { return group_text(groups[row]); },
      .is_picked = !filter.test.empty()};
  for (const auto& group : groups) listing.rows.push_back(group_summary(group));
  if (print_listing(context, listing) || listing.is_picked) return;
  const auto& tests = groups.front().tests;
  auto& next = context.next_step;
  next = tests.empty() ? "failures --verbose" : "failures --test " + shell_word(tests.front());
  if (filter.from) next += " --from " + day_text(*filter.from);
  if (filter.to) next += " --to " + day_text(*filter.to);
}

int link_group(const Context& context, Workspace& workspace, const std::string& url) {
  const auto& arguments = context.arguments;
  const auto found = find_failures(workspace, arguments.filter, context.observer);
  const auto& group = found.only_group(arguments.signature.value_or(""));
  link_issue(workspace, group, url, arguments.note.value_or(""));
  return context.conclude(
      {fmt::format("Linked {}: {}", group_extent(group), group.lead().signature.text)}, {});
}

}  // namespace

int compare(const Context& context) {
  const auto& arguments = context.arguments;
  if (arguments.words.size() != 2)
    throw UsageError("compare needs two sets of builds, such as: compare cuda=8.0 cuda=9.0");
  for (const auto& side : arguments.words) {
    if (trim(side).empty()) throw UsageError("a side of compare is empty");
  }
  const auto subject = arguments.cases ? Compare::cases : Compare::tests;
  return print_rows(
      context, comparison_columns(subject), no_match,
      [&](Workspace& workspace, const Filter& filter, Names& notes, const RecordSink& sink) {
        notes = each_comparison(workspace, arguments.words[0], arguments.words[1], subject, filter,
                                context.observer, sink);
      });
}

int failures(const Context& context) {
  const auto& arguments = context.arguments;
  const auto workspace = context.open();
  const auto found = find_failures(*workspace, arguments.filter, context.observer);
  if (arguments.format == Format::table) {
    print_groups(context, found.groups);
  } else {
    context.print(failure_records(found.groups), "build test signature last_good first_bad state");
  }
  if (!found.groups.empty()) return exit_success;
  return context.conclude({std::string(why_no_failures(*workspace, arguments.filter, found))}, {});
}

int nights(const Context& context) {
  return print_rows(
      context, "build from? strip delivered? last!", no_match,
      [&](Workspace& workspace, const Filter& filter, Names& notes, const RecordSink& sink) {
        for (const auto& row : find_nights(workspace, filter)) sink(nights_record(row));
        if (context.arguments.format == Format::table) notes.emplace_back(nights_legend);
      });
}

int report(const Context& context) {
  const auto& arguments = context.arguments;
  if (!arguments.output) throw UsageError("report needs --output FILE.html or --output FILE.md");
  auto filter = arguments.filter;
  if (!filter.status.empty())
    context.say("A report covers every status, so --status was not used.");
  filter.status.clear();
  const auto counts =
      write_report(*context.open(), filter, arguments.limit, *arguments.output, context.observer);
  int code = exit_success;
  Record summary{{"output", *arguments.output}};
  for (const auto& [kind, count] : counts) {
    summary.emplace_back(kind, static_cast<int>(count));
    if (count == 0 || !has(arguments.fail_on, kind)) continue;
    context.say(fmt::format("--fail-on {}: {} found", kind, count));
    code = exit_finding;
  }
  context.summarise(summary, "Wrote " + *arguments.output);
  return code;
}

int issues(const Context& context) {
  const auto& words = context.arguments.words;
  const auto& filter = context.arguments.filter;
  if (words.empty()) {
    return print_rows(
        context, "label signature test build? site? note?", "No failure is linked to an issue.",
        [](Workspace& workspace, const Filter& selected, Names&, const RecordSink& sink) {
          for (const auto& listed : issue_links(workspace, selected)) sink(issue_record(listed));
        });
  }
  if (words != Names{"export"} &&
      (words.size() != 2 || !has({"link", "unlink", "import"}, words[0])))
    throw UsageError("issues takes: link URL, unlink URL, import FILE or export");
  const auto workspace = context.open();
  if (words[0] == "link") return link_group(context, *workspace, words[1]);
  if (words[0] == "export") {
    print_or_save(context, export_issue_links(*workspace, filter));
  } else if (words[0] == "import") {
    context.say(
        fmt::format("Read {}.", counted(import_issue_links(*workspace, filter, words[1]), "link")));
  } else if (unlink_issue(*workspace, words[1]) == 0) {
    throw Error("no failure is linked to {}", words[1]);
  }
  return exit_success;
}

int expected(const Context& context) {
  const auto& words = context.arguments.words;
  const auto& filter = context.arguments.filter;
  if (words == Names{"export"}) {
    print_or_save(context, export_expected_builds(*context.open(), filter));
  } else if (words.size() > 1 && words[0] == "import") {
    context.say(fmt::format(
        "Now expecting {}.",
        counted(import_expected_builds(*context.open(), filter, {words.begin() + 1, words.end()}),
                "build")));
  } else if (words == Names{"clear"}) {
    clear_expected_builds(*context.open(), filter);
    context.say("Now expecting no list of builds.");
  } else {
    throw UsageError("expected takes: import FILE..., export or clear");
  }
  return exit_success;
}

}  // namespace overrun::cli
