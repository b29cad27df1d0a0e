#include "advice/coverage.hpp"

#include <algorithm>

namespace overrun {

std::vector<bool> preferred_cases(const ForecastModel& model, const Policy& policy) {
  std::map<std::size_t, std::vector<std::size_t>> families;
  for (std::size_t i = 0; i < model.cases.size(); ++i) {
    if (!model.cases[i].hidden) families[model.cases[i].family].push_back(i);
  }
  std::vector<bool> preferred(model.cases.size());
  for (const auto& [family, members] : families) {
    std::vector<CaseName> twins;
    for (const auto i : members) twins.push_back(model.cases[i].parts);
    const auto flags = preferred_twins(twins, policy.prefer_types);
    for (std::size_t member = 0; member < members.size(); ++member)
      preferred[members[member]] = flags[member];
  }
  return preferred;
}

Names lost_families(const ForecastModel& model, const Names& disable) {
  if (disable.empty()) return {};
  const std::set<std::string_view> off(disable.begin(), disable.end());
  std::vector<bool> still_runs(model.cases.size());
  for (const auto& estimate : model.cases) {
    if (!estimate.hidden && !off.contains(estimate.name)) still_runs[estimate.family] = true;
  }
  Names lost;
  for (const auto& estimate : model.cases) {
    const auto family = estimate.parts.family_label();
    if (!still_runs[estimate.family] && off.contains(estimate.name) && !has(lost, family))
      lost.push_back(family);
  }
  return lost;
}

std::vector<CaseType> lost_types(const ForecastModel& model, const Names& disable) {
  if (disable.empty()) return {};
  const std::set<std::string_view> off(disable.begin(), disable.end());
  std::set<CaseType> lost;
  for (const auto& estimate : model.cases) {
    if (!off.contains(estimate.name)) continue;
    for (auto& type : estimate.parts.types()) lost.insert(std::move(type));
  }
  for (const auto& estimate : model.cases) {
    if (lost.empty()) break;
    if (estimate.hidden || off.contains(estimate.name)) continue;
    for (const auto& type : estimate.parts.types()) lost.erase(type);
  }
  return {lost.begin(), lost.end()};
}

CoverageGrid coverage_grid(const std::vector<const Advice*>& builds,
                           const std::vector<Change>& changes) {
  CoverageGrid grid;
  std::map<std::string, std::map<std::size_t, CoverageGrid::Cell>> cells;
  for (const auto* each : builds) {
    const auto& advice = *each;
    if (advice.cover.empty()) continue;
    if (!has(grid.builds, advice.risk.build)) grid.builds.push_back(advice.risk.build);
    const auto column = static_cast<std::size_t>(std::ranges::find(grid.builds, advice.risk.build) -
                                                 grid.builds.begin());
    const auto found = std::ranges::find_if(changes, [&](const Change& c) {
      return std::tie(c.project, c.build, c.test) ==
             std::tie(advice.risk.project, advice.risk.build, advice.risk.test);
    });
    const auto change = found == changes.end() ? Change{} : *found;
    for (const auto& [name, cover] : advice.cover) {
      auto& cell = cells[advice.parts_of(name).family_label()][column];
      cell.before += 1;
      cell.after += static_cast<int>(!change.drops(name));
      cell.inferred |= cover == Cover::inferred;
    }
    for (const auto& name : change.cases().enable)
      cells[advice.parts_of(name).family_label()][column].after += 1;
  }
  for (auto& [family, row] : cells) {
    grid.families.push_back(family);
    auto& line = grid.cells.emplace_back();
    for (std::size_t column = 0; column < grid.builds.size(); ++column) line.push_back(row[column]);
  }
  return grid;
}

}  // namespace overrun
