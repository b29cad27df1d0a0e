#include "report/nightly_report.hpp"
#include <fmt/format.h>
#include <algorithm>
#include "base/error.hpp"
#include "report/advice_text.hpp"
#include "report/document.hpp"
#include "report/failure_text.hpp"
#include "timing/forecast/forecast.hpp"

namespace overrun {
namespace {

using Text = Document::Text;

/// GitHub takes 65,536 characters in a comment.
constexpr std::size_t most_rows = 50;
constexpr std::size_t most_sections = 15;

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

std::vector<Text> risk_row(const Advice& advice) {
  const auto& risk = advice.risk;
  Text test{risk.test};
  if (!advice.links.empty()) test.url = advice.links.front();
  Text worst{"not known"};
  if (risk.worst().worst_seconds) worst.words = worst_text(risk);
  Text limit{"not known"};
  if (risk.limit.seconds) limit.words = seconds_text(*risk.limit.seconds);
  return {{std::string(name_of(risk.level()))},
          test,
          {risk.build},
          worst,
          limit,
          {fmt::format("{} of {}", risk.worst().timeouts, risk.worst().runs)},
          {change_title(advice.change) + (advice.is_unverified() ? " (unverified)" : "")}};
}

Document::Bars slowest_cases(const Advice& advice) {
  constexpr std::size_t most_bars = 6;
  Document::Bars slowest;
  if (!advice.model) return slowest;
  auto& bars = slowest.bars;
  for (const auto& estimate : advice.model->cases) {
    if (estimate.hidden) continue;
    bars.push_back({case_text(advice, estimate.name), estimate.time.seconds,
                    estimate.basis != TimeBasis::measured,
                    has(advice.change.cases().disable, estimate.name)});
  }
  std::ranges::stable_sort(bars, std::greater(), &Document::Bars::Bar::seconds);
  bars.resize(std::min(bars.size(), most_bars));
  return slowest;
}

void add_risks(Document& report, const ReportContent& content, const History& history) {
  Document::Table table{{"Level", "Test", "Build", "Worst", "Limit", "Timeouts", "Advice"}};
  std::vector<const Advice*> urgent;
  for (const auto* advice : content.advice) {
    const auto& risk = advice->risk;
    if (risk.project != history.project) continue;
    table.rows.push_back(risk_row(*advice));
    if ((risk.level() >= Level::act || advice->change.is_edit()) && urgent.size() < most_sections)
      urgent.push_back(advice);
  }
  report.blocks.emplace_back(Document::Heading{3, "Risks and advice"});
  add_table(report, std::move(table), "No test is near its limit.");
  for (const auto* advice : urgent) {
    const auto& change = advice->change;
    Document::List list{{{"Advice", {change_title(change)}},
                         {"Cause", {replace_all(name_of(advice->cause), "_", " ")}},
                         {"Why", {reason_text(*advice)}}}};
    for (const auto& name : change.cases().disable) list.items.emplace_back("Disable", Text{name});
    for (const auto& name : change.cases().enable) list.items.emplace_back("Put back", Text{name});
    if (change.forecast) list.items.emplace_back("Forecast", Text{forecast_text(*change.forecast)});
    report.blocks.emplace_back(Document::Heading{4, change.test + " in " + change.build});
    const auto* series = advice->risk.worst().series;
    const DayRange days{std::min(history.days.first, series->runs[0].day()), history.days.last};
    report.blocks.emplace_back(Document::Chart{series, days, advice->risk.limit.seconds});
    if (auto cases = slowest_cases(*advice); !cases.bars.empty())
      report.blocks.emplace_back(std::move(cases));
    report.blocks.emplace_back(std::move(list));
  }
}

void add_failures(Document& report, const ReportContent& content, const std::string& project) {
  Document::Table table{{"State", "Signature", "Where", "First bad", "Issue"}};
  std::vector<const FailureGroup*> fresh;
  for (const auto& group : content.groups) {
    const auto& lead = group.lead();
    if (lead.project != project) continue;
    Text issue;
    if (lead.issue) issue = {lead.issue->label, lead.issue->url};
    table.rows.push_back({{std::string(name_of(group.state()))},
                          {lead.signature.text, lead.url},
                          {group_extent(group)},
                          {day_text(group.origin().first_bad->day)},
                          issue});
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

void add_nights(Document& report, const ReportContent& content, const std::string& project) {
  Document::Grid grid;
  Document::Table table{{"Build", "Last night", "Nights with results"}};
  for (const auto& row : content.nights) {
    if (row.project != project) continue;
    grid.rows.push_back(row);
    const auto& last = row.nights.back();
    if (row.is_down())
      table.rows.push_back({{row.build},
                            {fmt::format("{} {}", name_of(last.state), night_note(last))},
                            {fmt::format("{} of {}", row.delivered(), row.nights.size())}});
  }
  report.blocks.emplace_back(Document::Heading{3, "Missing and broken builds"});
  add_table(report, std::move(table), "Every known build reported on the last night.");
  if (grid.rows.empty()) return;
  report.blocks.emplace_back(Text{
      fmt::format("Nights from {}: {}.", day_text(grid.rows.front().days.first), nights_legend)});
  report.blocks.emplace_back(std::move(grid));
}

}  // namespace

FindingCounts count_findings(const ReportContent& content) {
  FindingCounts counts{{"timeout", 0}, {"act", 0}, {"new", 0}, {"missing", 0}};
  for (const auto* risk : content.risks) {
    if (risk->level() == Level::timeout) ++counts["timeout"];
    if (risk->level() >= Level::act) ++counts["act"];
  }
  for (const auto& group : content.groups) {
    for (const auto& failure : group.failures) {
      if (failure.state == FailureState::fresh && !failure.issue && failure.pull_request.empty())
        ++counts["new"];
    }
  }
  counts["missing"] =
      static_cast<std::size_t>(std::ranges::count_if(content.nights, &BuildNights::is_down));
  return counts;
}

ReportFormat report_format_of(const Path& file) {
  const auto extension = lower(file.extension().string());
  if (has({".md", ".markdown"}, extension)) return ReportFormat::markdown;
  if (has({".html", ".htm"}, extension)) return ReportFormat::html;
  throw UsageError("a report's name must end in .html or .md, and '{}' does not", file.string());
}

std::string report_text(const ReportContent& content, ReportFormat format) {
  auto counts = count_findings(content);
  Document report{"Overrun report"};
  if (!content.notice.empty()) report.blocks.emplace_back(Text{std::string(content.notice)});
  report.blocks.emplace_back(Document::Figures{
      {{counts["timeout"], "timing out", "timeout"},
       {counts["act"] - counts["timeout"], "more to act on", "act"},
       {counts["new"], "new failures", "new"},
       {counts["missing"], "builds missing or broken", "missing"}},
      fmt::format("{} timing out, {} more to act on, {}, {} missing or broken.", counts["timeout"],
                  counts["act"] - counts["timeout"], counted(counts["new"], "new failure"),
                  counted(counts["missing"], "build"))});
  for (const auto& note : content.notes) report.blocks.emplace_back(Text{note});
  auto projects = content.projects;
  std::ranges::stable_partition(projects, [&](const History* history) {
    return std::ranges::any_of(content.advice, [&](const Advice* advice) {
      return advice->risk.project == history->project;
    });
  });
  for (const auto* project : projects) {
    const auto& history = *project;
    report.blocks.emplace_back(Document::Heading{
        2, fmt::format("{}, {} to {}", history.project, day_text(history.days.first),
                       day_text(history.days.last))});
    add_failures(report, content, history.project);
    add_nights(report, content, history.project);
    add_risks(report, content, history);
  }
  if (format == ReportFormat::markdown) return to_markdown(report);
  return to_html(report);
}

}  // namespace overrun
