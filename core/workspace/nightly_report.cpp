#include "workspace/nightly_report.hpp"
#include <algorithm>
#include "report/advice_text.hpp"
#include "report/document.hpp"
#include "report/failure_records.hpp"
#include "timing/forecast/forecast.hpp"
#include "workspace/listings.hpp"
#include "workspace/sample.hpp"

namespace overrun {
namespace {

using Text = Document::Text;

/// GitHub takes 65,536 characters in a comment.
constexpr std::size_t most_rows = 50;
constexpr std::size_t most_sections = 15;

bool is_markdown(const Path& file) {
  return has({".md", ".markdown"}, lower(file.extension().string()));
}

void add_table(Document& report, Document::Table table, const std::string& if_empty) {
  const auto rows = table.rows.size();
  if (rows == 0) {
    report.blocks.emplace_back(Text{if_empty});
    return;
  }
  table.rows.resize(std::min(rows, most_rows));
  report.blocks.emplace_back(std::move(table));
  if (rows > most_rows)
    report.blocks.emplace_back(Text{fmt::format("And {} more.", rows - most_rows)});
}

void add_risks(Document& report, const Findings& findings, const History& history) {
  const auto seconds = [](std::optional<double> value) {
    return Text{value ? seconds_text(*value) : "not known"};
  };
  Document::Table table{{"Level", "Test", "Build", "Worst", "Limit", "Timeouts", "Action"}};
  std::vector<const Advice*> urgent;
  for (const auto* advice : findings.advice) {
    const auto& risk = advice->risk;
    if (risk.project != history.project) continue;
    table.rows.push_back({{std::string(name_of(risk.level()))},
                          {risk.test, advice->links.empty() ? "" : advice->links.front()},
                          {risk.build},
                          {risk.worst().worst_seconds ? worst_text(risk) : "not known"},
                          seconds(risk.limit.seconds),
                          {fmt::format("{} of {}", risk.worst().timeouts, risk.worst().runs)},
                          {std::string(name_of(advice->change.action()))}});
    if ((risk.level() >= Level::act || advice->change.is_edit()) && urgent.size() < most_sections)
      urgent.push_back(advice);
  }
  report.blocks.emplace_back(Document::Heading{3, "Risks and advice"});
  add_table(report, std::move(table), "No test is near its limit.");
  for (const auto* advice : urgent) {
    const auto& change = advice->change;
    Document::List list{{{"Cause", {std::string(name_of(advice->cause))}},
                         {"Action", {std::string(name_of(change.action()))}},
                         {"Why", {reason_text(*advice)}}}};
    for (const auto& name : change.cases().disable) list.items.emplace_back("Disable", Text{name});
    for (const auto& name : change.cases().enable) list.items.emplace_back("Put back", Text{name});
    if (change.forecast) list.items.emplace_back("Forecast", Text{forecast_text(*change.forecast)});
    report.blocks.emplace_back(Document::Heading{4, change.test + " in " + change.build});
    report.blocks.emplace_back(
        Document::Chart{advice->risk.worst().series, history.days, advice->risk.limit.seconds});
    report.blocks.emplace_back(std::move(list));
  }
}

void add_failures(Document& report, const Failures& failures, const std::string& project) {
  Document::Table table{{"State", "Signature", "Where", "First bad", "Issue"}};
  std::vector<const FailureGroup*> fresh;
  for (const auto& group : failures.groups) {
    const auto& lead = group.lead();
    if (lead.project != project) continue;
    table.rows.push_back({{std::string(name_of(lead.state))},
                          {lead.signature.text, lead.url},
                          {group_extent(group)},
                          {day_text(lead.first_bad->day)},
                          lead.issue ? Text{lead.issue->label, lead.issue->url} : Text{}});
    if (lead.state == FailureState::fresh && !group.is_known() && fresh.size() < most_sections)
      fresh.push_back(&group);
  }
  report.blocks.emplace_back(Document::Heading{3, "Failures"});
  add_table(report, std::move(table), "No test that ran has failed.");
  for (const auto* group : fresh) {
    Document::List list{{{"Where", {group_extent(*group), group->lead().url}}}};
    for (const auto& [label, fact] : group_facts(*group))
      list.items.emplace_back(label, Text{fact});
    report.blocks.emplace_back(Document::Heading{4, "New: " + group->lead().signature.text});
    report.blocks.emplace_back(std::move(list));
  }
}

void add_nights(Document& report, const Failures& failures, const std::string& project) {
  Document::Grid grid;
  Document::Table table{{"Build", "Last night", "Sound nights"}};
  for (const auto& row : failures.nights) {
    if (row.project != project) continue;
    grid.rows.push_back(row);
    const auto& last = row.nights.back();
    if (row.is_down())
      table.rows.push_back({{row.build},
                            {fmt::format("{} {}", name_of(last.state), last.note)},
                            {fmt::format("{} of {}", row.delivered(), row.nights.size())}});
  }
  report.blocks.emplace_back(Document::Heading{3, "Missing and broken builds"});
  add_table(report, std::move(table), "Every known build reported on the last night.");
  if (grid.rows.empty()) return;
  report.blocks.emplace_back(Text{
      fmt::format("Nights from {}: {}.", day_text(grid.rows.front().days.first), nights_legend)});
  report.blocks.emplace_back(std::move(grid));
}

FindingCounts count_findings(const Findings& findings, const Failures& failures) {
  FindingCounts counts{{"timeout", 0}, {"act", 0}, {"new", 0}, {"missing", 0}};
  for (const auto* risk : findings.risks) {
    if (risk->level() == Level::timeout) ++counts["timeout"];
    if (risk->level() >= Level::act) ++counts["act"];
  }
  for (const auto& group : failures.groups) {
    for (const auto& failure : group.failures) {
      if (failure.state == FailureState::fresh && !failure.issue && failure.pull_request.empty())
        ++counts["new"];
    }
  }
  counts["missing"] =
      static_cast<std::size_t>(std::ranges::count_if(failures.nights, &BuildNights::is_down));
  return counts;
}

}  // namespace

FindingCounts write_report(Workspace& workspace, const Filter& filter, std::optional<double> limit,
                           const Path& file, const Observer& observer) {
  if (!is_markdown(file) && !has({".html", ".htm"}, lower(file.extension().string())))
    throw UsageError("a report's name must end in .html or .md, and '{}' does not", file.string());
  if (workspace.projects({}).empty())
    throw Error("the cache is empty, so there is nothing to report; sync or import first");
  if (!has_test(workspace, filter))
    throw Error("no test matches '{}', so there is nothing to report", filter.test);
  const auto failures = find_failures(workspace, filter, observer);
  if (failures.nights.empty())
    throw Error("no build matches the filter, so there is nothing to report");
  const auto findings = assess_timeouts(workspace, filter, limit, observer);
  auto counts = count_findings(findings, failures);
  Document report{"Overrun report"};
  if (workspace.is_sample()) report.blocks.emplace_back(Text{std::string(sample_notice)});
  report.blocks.emplace_back(Text{
      fmt::format("{} timing out, {} more to act on, {}, {} missing or broken.", counts["timeout"],
                  counts["act"] - counts["timeout"], counted(counts["new"], "new failure"),
                  counted(counts["missing"], "build"))});
  for (const auto& note : findings.notes) report.blocks.emplace_back(Text{note});
  for (const auto& survey : findings.surveys) {
    const auto& history = survey.history;
    report.blocks.emplace_back(Document::Heading{
        2, fmt::format("{}, {} to {}", history.project, day_text(history.days.first),
                       day_text(history.days.last))});
    add_failures(report, failures, history.project);
    add_nights(report, failures, history.project);
    add_risks(report, findings, history);
  }
  write_file(file, is_markdown(file) ? to_markdown(report) : to_html(report));
  return counts;
}

}  // namespace overrun
