#include "pages/changes/losses.hpp"

#include "advice/coverage.hpp"
#include "widgets/words.hpp"

#include <QObject>

namespace overrun::ui {
namespace {

/// Whether another build passes the case, and still runs it after the same patch.
bool runs_elsewhere(const std::string& name, const PatchItem& item,
                    const std::vector<PatchItem>& items) {
  const auto passes = item.advice->passes_in->find(name);
  if (passes == item.advice->passes_in->end()) return false;
  return std::ranges::any_of(passes->second, [&](const std::string& build) {
    return std::ranges::none_of(items, [&](const PatchItem& other) {
      return other.change.build == build && other.change.test == item.change.test &&
             other.change.drops(name);
    });
  });
}

}  // namespace

std::vector<Loss> losses_of(const std::vector<PatchItem>& items, const Session& session) {
  std::vector<Loss> losses;
  std::size_t cases = 0;
  std::size_t uncovered = 0;
  std::set<std::string> builds;
  for (const auto& item : items) {
    const auto& change = item.change;
    const auto build = session.short_build(change.build);
    if (change.forecast && change.as<TimeCases>() == nullptr &&
        item.advice->outlook_after(change) == Outlook::likely)
      losses.push_back(
          {QObject::tr("%1 will probably still time out in %2.").arg(qt(change.test), build),
           true});
    if (change.as<DisableTest>() != nullptr)
      losses.push_back(
          {QObject::tr("%1 will no longer run in %2.").arg(qt(change.test), build), true});
    if (const auto* type = change.as<DisableType>())
      losses.push_back(
          {QObject::tr("%1 is off for all of %2.").arg(qt(type->option), build), true});
    if (change.lost_cases().empty() || !item.advice->model) continue;
    cases += change.lost_cases().size();
    builds.insert(change.build);
    uncovered += static_cast<std::size_t>(std::ranges::count_if(
        change.lost_cases(),
        [&](const std::string& name) { return !runs_elsewhere(name, item, items); }));
    for (const auto& family : lost_families(*item.advice->model, change.lost_cases()))
      losses.push_back({QObject::tr("%1 will no longer run in %2.").arg(qt(family), build), true});
  }
  if (cases == 0) {
    if (losses.empty()) losses.push_back({QObject::tr("Nothing: every case still runs.")});
    return losses;
  }
  const auto sum =
      plural(cases, QObject::tr("%n case in %1."), QObject::tr("%n cases in %1."))
          .arg(plural(builds.size(), QObject::tr("one build"), QObject::tr("%n builds")));
  if (uncovered > 0)
    losses.insert(
        losses.begin(),
        {QObject::tr("No other build is known to pass %1 of them.").arg(uncovered), true});
  losses.insert(losses.begin(),
                {uncovered == 0 ? QObject::tr("%1 Each still passes in another.").arg(sum) : sum});
  return losses;
}

}  // namespace overrun::ui
