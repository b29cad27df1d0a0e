#include "model/measured.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace overrun {

std::string_view name_of(LocalStatus status) {
  constexpr std::array names{"not_run", "passed", "skipped", "failed", "timeout", "crashed"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view name_of(LimitedBy limit) {
  constexpr std::array names{"host", "copies", "launches", "kernel"};
  return names.at(static_cast<std::size_t>(limit));
}

std::string_view name_of(Activity::Kind kind) {
  constexpr std::array names{"host", "copy", "allocation", "kernel", "launching", "region"};
  return names.at(static_cast<std::size_t>(kind));
}

double Breakdown::seconds_in(Activity::Kind kind) const {
  double sum = 0;
  for (const auto& activity : activities) {
    if (activity.kind == kind) sum += activity.seconds;
  }
  return sum;
}

double Breakdown::kernel_seconds() const {
  return seconds_in(Activity::Kind::kernel) + seconds_in(Activity::Kind::launching);
}

double Breakdown::total_seconds() const {
  return seconds_in(Activity::Kind::host) + seconds_in(Activity::Kind::copy) +
         seconds_in(Activity::Kind::allocation) + kernel_seconds();
}

std::int64_t Breakdown::launches() const {
  std::int64_t sum = 0;
  for (const auto& activity : activities) {
    if (activity.kind == Activity::Kind::kernel) sum += activity.calls;
  }
  return sum;
}

const MeasuredCase* MeasuredTest::find(std::string_view name) const {
  const auto found = std::ranges::find(cases, name, &MeasuredCase::name);
  return found == cases.end() ? nullptr : &*found;
}

void MeasuredTest::complete_from(const MeasuredTest& earlier) {
  if (program_stamp.empty() || program_stamp != earlier.program_stamp) return;
  if (gpu.empty()) gpu = earlier.gpu;
  std::map<std::string_view, const MeasuredCase*> by_name;
  for (const auto& before : earlier.cases) by_name[before.name] = &before;
  for (auto& own : cases) {
    const auto before = by_name.find(own.name);
    if (before == by_name.end()) continue;
    if (own.status == LocalStatus::not_run) own = *before->second;
    if (!own.breakdown && own.status == before->second->status)
      own.breakdown = before->second->breakdown;
  }
}

}  // namespace overrun
