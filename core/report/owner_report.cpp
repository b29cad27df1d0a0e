#include "report/owner_report.hpp"

#include "base/files.hpp"
#include "report/measure_text.hpp"
#include "report/replay_text.hpp"

#include <fmt/core.h>

namespace overrun {
namespace {

constexpr std::size_t cases_listed = 30;
constexpr std::size_t cases_explained = 5;
constexpr std::size_t activities_listed = 10;
constexpr std::size_t comparisons_listed = 4;

std::vector<Document::Text> cells_of(const Names& texts) {
  std::vector<Document::Text> cells;
  for (const auto& text : texts) cells.push_back({text});
  return cells;
}

std::string calls_text(const Activity& activity) {
  return activity.calls > 0 ? count_text(activity.calls) : "";
}

Document::Table cases_table(const MeasuredView& view) {
  Document::Table table{{"Case", "On the dashboard", "Here", "Status", "Limited by"}};
  for (const auto* measured : view.slowest(cases_listed)) {
    table.rows.push_back(
        cells_of({measured->name, dashboard_time_text(view.dashboard, measured->name),
                  measured_time_text(*measured), std::string(name_of(measured->status)),
                  measured->breakdown ? limit_title(*measured->breakdown) : ""}));
  }
  return table;
}

Document::Table activities_table(const Breakdown& breakdown) {
  Document::Table table{{"Where", "Kind", "Calls", "Total"}};
  for (const auto& activity : breakdown.activities) {
    if (table.rows.size() == activities_listed) break;
    table.rows.push_back(cells_of({activity_name(activity), std::string(name_of(activity.kind)),
                                   calls_text(activity), fine_seconds_text(activity.seconds)}));
  }
  return table;
}

Document::Table differences_table(const CasePair& comparison) {
  Document::Table table{{"Where", "Calls", "Total", "Calls there", "Total there"}};
  for (const auto& [own, other] : comparison.activities()) {
    if (table.rows.size() == activities_listed) break;
    table.rows.push_back(
        cells_of({activity_name(own), calls_text(own), fine_seconds_text(own.seconds),
                  calls_text(other), fine_seconds_text(other.seconds)}));
  }
  return table;
}

void explain_case(const MeasuredView& view, const MeasuredCase& measured, Document& document) {
  auto& blocks = document.blocks;
  blocks.emplace_back(
      Document::Heading{3, measured.name.empty() ? view.test->test : measured.name});
  blocks.emplace_back(Document::Text{case_summary(measured, view.test->test)});
  if (!measured.detail.empty()) blocks.emplace_back(Document::Text{measured.detail});
  if (measured.breakdown) blocks.emplace_back(activities_table(*measured.breakdown));
  auto comparisons = view.comparer.comparisons_of(measured);
  comparisons.resize(std::min(comparisons.size(), comparisons_listed));
  for (const auto& comparison : comparisons) {
    blocks.emplace_back(Document::Text{comparison_text(comparison)});
    if (comparison.differs() && !comparison.activities().empty())
      blocks.emplace_back(differences_table(comparison));
  }
}

std::string circumstances_text(const MeasuredTest& test) {
  auto text = fmt::format("Measured on {} in {}", day_text(day_of(test.started)),
                          Path(test.folder).filename().string());
  if (!test.gpu.empty()) text += ", on an " + test.gpu;
  text += ". Each time is that of one run.";
  if (!test.build.empty())
    text += fmt::format(" The dashboard's times are those of {}.", test.build);
  return text;
}

}  // namespace

std::vector<const MeasuredCase*> MeasuredView::slowest(std::size_t most) const {
  auto sorted = cases;
  std::ranges::stable_sort(sorted, std::greater(), &MeasuredCase::seconds);
  sorted.resize(std::min(sorted.size(), most));
  return sorted;
}

MeasuredView view_of(const MeasuredTest& test, DashboardTimes dashboard,
                     const std::vector<MeasuredTest>& stored) {
  std::vector<const MeasuredTest*> others;
  for (const auto& other : stored) others.push_back(&other);
  MeasuredView view{&test, std::move(dashboard), {}, CaseComparer(test, others)};
  for (const auto& measured : test.cases) {
    if (measured.status != LocalStatus::not_run) view.cases.push_back(&measured);
  }
  return view;
}

Document owner_report(const std::vector<MeasuredView>& views) {
  Document document{"Where the time goes"};
  for (const auto& view : views) {
    document.blocks.emplace_back(Document::Heading{2, view.test->test});
    document.blocks.emplace_back(Document::Text{circumstances_text(*view.test)});
    document.blocks.emplace_back(cases_table(view));
    if (view.cases.size() > cases_listed)
      document.blocks.emplace_back(
          Document::Text{fmt::format("These are the slowest of {} cases.", view.cases.size())});
    for (const auto* measured : view.slowest(cases_explained))
      explain_case(view, *measured, document);
  }
  return document;
}

}  // namespace overrun
