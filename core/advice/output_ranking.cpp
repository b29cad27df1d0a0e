#include "advice/output_ranking.hpp"

#include "advice/build_table.hpp"
#include "timing/parameters.hpp"

#include <algorithm>
#include <set>

namespace overrun {
namespace {

/// In the order in which they are asked for.
enum class Need {
  timeout,
  near_limit,
  failure,
  similar_build,
  watched,
  earlier_night,
  other_failure,
  covering_build
};

struct Request {
  Need need;
  std::size_t age;  // within a need, each test's newest run comes before any test's older ones
  RunKey key;
};

const StoredRun* latest(const SiteRisk& site, Status status) {
  const auto found =
      std::ranges::find(site.current.rbegin(), site.current.rend(), status, &StoredRun::status);
  return found == site.current.rend() ? nullptr : *found;
}

void ask_for_test(const Risk& risk, std::vector<Request>& requests) {
  for (const auto& site : risk.sites) {
    const bool urgent = site.level >= Level::act;
    if (const auto* run = latest(site, Status::timeout))
      requests.push_back({Need::timeout, 0, run->key});
    if (const auto* run = latest(site, Status::passed); run != nullptr && site.level != Level::ok) {
      requests.push_back(
          {urgent || site.timeouts > 0 ? Need::near_limit : Need::watched, 0, run->key});
    }
    if (site.level == Level::ok || (!urgent && site.timeouts == 0)) continue;
    std::size_t age = 0;
    for (auto run = site.current.rbegin(); run != site.current.rend(); ++run)
      requests.push_back({Need::earlier_night, age++, (*run)->key});
    // The last run before a step shows what a case used to take.
    if (!site.earlier.empty())
      requests.push_back({Need::similar_build, 0, site.earlier.back()->key});
  }
}

void ask_for_similar_builds(const Risk& risk, std::vector<const Risk*> others,
                            const BuildTable& table, std::vector<Request>& requests) {
  std::erase_if(others, [&](const Risk* other) {
    return other == &risk || latest(other->worst(), Status::passed) == nullptr;
  });
  std::ranges::stable_sort(others, {}, [&](const Risk* other) {
    return table.distance(table.position(other->build), table.position(risk.build));
  });
  for (std::size_t i = 0; i < others.size(); ++i) {
    // A build that keeps all its cases shows that a dropped case still runs somewhere.
    const bool similar = i < parameters::evidence::similar_builds;
    if (!similar && !table.keeps_all_cases(others[i]->build)) continue;
    requests.push_back({similar ? Need::similar_build : Need::covering_build, i,
                        latest(others[i]->worst(), Status::passed)->key});
  }
}

}  // namespace

std::vector<RunKey> rank_outputs(const Survey& survey, const Policy& policy, std::size_t budget) {
  const BuildTable table(survey.history, policy);
  std::map<std::string_view, std::vector<const Risk*>> by_test;
  std::vector<const Risk*> by_urgency;
  for (const auto& risk : survey.risks)
    by_test[risk.test].push_back(by_urgency.emplace_back(&risk));
  put_most_urgent_first(by_urgency);

  std::vector<Request> requests;
  std::size_t failures = 0;
  for (const auto* risk : by_urgency) {
    ask_for_test(*risk, requests);
    if (risk->level() >= Level::act)
      ask_for_similar_builds(*risk, by_test[risk->test], table, requests);
    for (const auto& site : risk->sites) {
      const auto* run = latest(site, Status::failed);
      if (run == nullptr) continue;
      ++failures;
      const bool has_turn = failures <= budget / parameters::evidence::failure_outputs_one_in;
      requests.push_back({has_turn ? Need::failure : Need::other_failure, 0, run->key});
    }
  }
  std::ranges::stable_sort(
      requests, {}, [](const Request& request) { return std::pair(request.need, request.age); });
  std::vector<RunKey> keys;
  std::set<RunKey> listed;
  for (const auto& request : requests) {
    if (keys.size() < budget && listed.insert(request.key).second) keys.push_back(request.key);
  }
  return keys;
}

}  // namespace overrun
