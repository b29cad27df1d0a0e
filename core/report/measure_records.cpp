#include "report/measure_records.hpp"

#include "report/measure_text.hpp"

namespace overrun {
namespace {

Record comparison_of_cases_record(const CasePair& comparison) {
  std::vector<Record> activities;
  for (const auto& pair : comparison.activities()) activities.push_back(activity_pair_record(pair));
  return {{"case", known(comparison.other->name)},
          {"build_dir", known(comparison.other_folder)},
          {"status", name_of(comparison.other->status)},
          {"seconds", comparison.other->seconds},
          {"ratio", comparison.ratio()},
          {"activities", activities}};
}

/// All null for a case that was not traced.
Record breakdown_fields(const MeasuredCase& measured) {
  const auto breakdown = measured.breakdown.value_or(Breakdown());
  std::vector<Record> activities;
  for (const auto& activity : breakdown.activities) activities.push_back(activity_record(activity));
  Record fields{{"host_seconds", breakdown.seconds_in(Activity::Kind::host)},
                {"copy_seconds", breakdown.seconds_in(Activity::Kind::copy)},
                {"allocation_seconds", breakdown.seconds_in(Activity::Kind::allocation)},
                {"kernel_seconds", breakdown.kernel_seconds()},
                {"launches", breakdown.launches()},
                {"limited_by", name_of(breakdown.limited_by)},
                {"help", known(help_text(measured))},
                {"gpu_times", breakdown.has_gpu_times},
                {"tracing_overhead", breakdown.overhead},
                {"activities", activities}};
  if (!measured.breakdown) {
    for (auto& [name, value] : fields) value = {};
  }
  return fields;
}

}  // namespace

Record measured_case_record(const MeasuredTest& test, const MeasuredCase& measured,
                            const DashboardTimes& dashboard,
                            const std::vector<CasePair>& comparisons) {
  const auto there = dashboard.finished.find(measured.name);
  Record record{
      {"test", test.test},
      {"case", known(measured.name)},
      {"status", name_of(measured.status)},
      {"seconds", measured.seconds},
      {"dashboard_seconds", there != dashboard.finished.end() ? Value(there->second) : Value()},
      {"outside_seconds", measured.outside_seconds},
      {"detail", known(measured.detail)},
      {"build", known(test.build)},
      {"build_dir", test.folder},
      {"gpu", known(test.gpu)},
      {"started", test.started}};
  std::ranges::move(breakdown_fields(measured), std::back_inserter(record));
  std::vector<Record> compared;
  for (const auto& comparison : comparisons)
    compared.push_back(comparison_of_cases_record(comparison));
  record.emplace_back("comparisons", std::move(compared));
  return record;
}

Record activity_record(const Activity& activity) {
  return {{"kind", name_of(activity.kind)},
          {"name", activity_name(activity)},
          {"calls", activity.calls},
          {"seconds", activity.seconds},
          {"bytes", activity.bytes > 0 ? Value(activity.bytes) : Value()}};
}

Record activity_pair_record(const ActivityPair& pair) {
  return {{"kind", name_of(pair.own.kind)},  {"name", activity_name(pair.own)},
          {"calls", pair.own.calls},         {"seconds", pair.own.seconds},
          {"other_calls", pair.other.calls}, {"other_seconds", pair.other.seconds}};
}

}  // namespace overrun
