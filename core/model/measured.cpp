#include "model/measured.hpp"

#include <algorithm>
#include <array>
#include <limits>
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

std::string suite_of(const std::string& case_name) {
  const auto dot = case_name.find('.');
  const auto end = dot != std::string::npos ? dot : case_name.rfind('/');
  return end == std::string::npos ? "" : case_name.substr(0, end);
}

std::map<std::string, double> MeasuredTest::suite_setups() const {
  constexpr double least_notable_seconds = 0.25;
  std::map<std::string, double> setups;
  for (const auto& measured : cases) {
    if (measured.status != LocalStatus::passed) continue;
    auto& least =
        setups.try_emplace(suite_of(measured.name), measured.outside_seconds).first->second;
    least = std::min(least, measured.outside_seconds);
  }
  // What every suite pays is the program's, and the dashboard's runs hold it already.
  double common = std::numeric_limits<double>::max();
  for (const auto& [suite, seconds] : setups) common = std::min(common, seconds);
  for (auto& [suite, seconds] : setups) seconds -= common;
  std::erase_if(setups, [&](const auto& setup) {
    return setup.second < std::max(least_notable_seconds, common);
  });
  return setups;
}

void MeasuredTest::complete_from(const MeasuredTest& earlier) {
  if (program_stamp.empty() || program_stamp != earlier.program_stamp) return;
  if (gpu.empty()) gpu = earlier.gpu;
  std::map<std::string_view, const MeasuredCase*> by_name;
  for (const auto& before : earlier.cases) by_name[before.name] = &before;
  for (auto& own : cases) {
    const auto before = by_name.find(own.name);
    if (before == by_name.end()) continue;
    const bool was_stopped_sooner =
        own.status == LocalStatus::timeout && own.seconds < before->second->seconds;
    if (own.status == LocalStatus::not_run || was_stopped_sooner) own = *before->second;
    if (!own.breakdown && own.status == before->second->status)
      own.breakdown = before->second->breakdown;
  }
}

}  // namespace overrun
