#include "execute/case_pair.hpp"

#include "frameworks/case_vocabulary.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace overrun {
namespace {

constexpr double least_compared_seconds = 0.02;  // frameworks print whole milliseconds
constexpr double least_telling_ratio = 1.25;

bool has_run(const MeasuredCase& measured) {
  return measured.status != LocalStatus::not_run && measured.status != LocalStatus::skipped;
}

}  // namespace

std::optional<double> CasePair::ratio() const {
  if (own->status != LocalStatus::passed || other->status != LocalStatus::passed ||
      !(own->seconds > 0 && other->seconds > 0) ||
      std::max(*own->seconds, *other->seconds) < least_compared_seconds)
    return std::nullopt;
  return *other->seconds / *own->seconds;
}

bool CasePair::differs() const {
  return std::abs(std::log(ratio().value_or(1))) > std::log(least_telling_ratio);
}

std::vector<ActivityPair> CasePair::activities() const {
  if (!own->breakdown || !other->breakdown) return {};
  std::map<std::pair<Activity::Kind, std::string>, ActivityPair> by_name;
  const auto pair_for = [&](const Activity& activity) -> ActivityPair& {
    const Activity nothing{activity.kind, activity.name};
    return by_name.try_emplace({activity.kind, activity.name}, ActivityPair{nothing, nothing})
        .first->second;
  };
  for (const auto& activity : own->breakdown->activities) pair_for(activity).own = activity;
  for (const auto& activity : other->breakdown->activities) pair_for(activity).other = activity;
  std::vector<ActivityPair> pairs;
  for (auto& [name, pair] : by_name) {
    if (name.first != Activity::Kind::region) pairs.push_back(std::move(pair));
  }
  std::ranges::stable_sort(pairs, std::greater(), [](const ActivityPair& pair) {
    return std::abs(pair.own.seconds - pair.other.seconds);
  });
  return pairs;
}

CaseComparer::CaseComparer(const MeasuredTest& test,
                           const std::vector<const MeasuredTest*>& others) {
  for (const auto* other : others) {
    if (other->test == test.test && other->folder != test.folder)
      by_folder_.try_emplace(other->folder, other);
  }
  for (const auto& measured : test.cases) {
    if (has_run(measured))
      by_twin_key_.emplace(split_case_name(measured.name).twin_key(), &measured);
  }
}

std::vector<CasePair> CaseComparer::comparisons_of(const MeasuredCase& own) const {
  std::vector<CasePair> all;
  if (!has_run(own)) return all;
  for (const auto& [folder, other] : by_folder_) {
    const auto* namesake = other->find(own.name);
    if (namesake != nullptr && has_run(*namesake)) all.push_back({&own, namesake, folder});
  }
  const auto [first, last] = by_twin_key_.equal_range(split_case_name(own.name).twin_key());
  for (auto twin = first; twin != last; ++twin) {
    if (twin->second->name != own.name) all.push_back({&own, twin->second});
  }
  return all;
}

}  // namespace overrun
