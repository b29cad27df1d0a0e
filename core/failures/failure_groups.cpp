#include "failures/failure_groups.hpp"
#include <re2/re2.h>
#include <algorithm>
#include <deque>
#include <set>

namespace overrun {
namespace {

using Place = std::pair<std::string, std::string>;  // build and site

/// Sets the places where a group fails against those where its tests pass on the same nights.
class PlaceComparer {
 public:
  PlaceComparer(const History& window, const Policy& policy) : window_(window) {
    for (const auto& submission : window.submissions) {
      const auto [entry, is_new] = facets_.try_emplace({submission->build, submission->site});
      if (!is_new) continue;
      entry->second = policy.facets_of(submission->build, submission->site);
      entry->second["site"] = submission->site;
    }
  }

  /// Fills in `separated_by` and `without_result`.
  void explain(FailureGroup& group) const {
    DayRange days{DayRange::all().last, DayRange::all().first};
    std::set<Place> failing;
    for (const auto& failure : group.failures) {
      if (!failure.pull_request.empty() || failure.test.empty()) continue;
      days = {std::min(days.first, failure.first_bad->day),
              std::max(days.last, failure.last_bad->day)};
      for (const auto& site : failure.sites) failing.emplace(failure.build, site);
    }
    if (failing.empty()) return;
    std::set<Place> passing;
    std::set<std::string> with_result;
    for (const auto& name : group.tests) {
      const auto test = std::ranges::lower_bound(window_.tests, name, {}, &TestHistory::test);
      if (test == window_.tests.end() || test->test != name) continue;
      for (const auto& series : test->series) {
        for (const auto& run : series.runs) {
          if (!days.contains(run.day()) || run.status == Status::skipped) continue;
          with_result.insert(series.build());
          const Place place{series.build(), series.site()};
          if (!is_bad(run) && !failing.contains(place)) passing.insert(place);
        }
      }
    }
    group.separated_by = find_separations(facets_of(failing), facets_of(passing));
    for (const auto& submission : window_.submissions) {
      if (days.contains(submission->day) && with_result.insert(submission->build).second)
        group.without_result.push_back(submission->build);
    }
  }

 private:
  std::vector<Facets> facets_of(const std::set<Place>& places) const {
    std::vector<Facets> all;
    for (const auto& place : places) {
      if (const auto found = facets_.find(place); found != facets_.end())
        all.push_back(found->second);
    }
    return all;
  }

  const History& window_;
  std::map<Place, Facets> facets_;
};

Names distinct(const std::vector<Failure>& failures, std::string Failure::*field) {
  std::set<std::string> names;
  for (const auto& failure : failures) names.insert(failure.*field);
  names.erase("");
  return {names.begin(), names.end()};
}

/// A signature that tells no cause groups only the failures of one test.
std::pair<std::string, std::string> group_key(const Failure& failure) {
  if (failure.signature.is_specific()) return {failure.signature.text, ""};
  return {failure.signature.text, failure.test};
}

class HintMatcher {
 public:
  explicit HintMatcher(const std::vector<Hint>& hints) : hints_(hints) {
    for (const auto& hint : hints) patterns_.emplace_back(hint.match);
  }

  std::optional<Hint> first_match(const Signature& signature) const {
    for (std::size_t i = 0; i < hints_.size(); ++i) {
      if (RE2::PartialMatch(signature.line, patterns_[i]) ||
          RE2::PartialMatch(signature.text, patterns_[i]))
        return hints_[i];
    }
    return std::nullopt;
  }

 private:
  const std::vector<Hint>& hints_;
  std::deque<RE2> patterns_;  // an RE2 cannot be moved
};

}  // namespace

const Failure& FailureGroup::origin() const {
  const auto older = std::ranges::find_if(failures, [&](const Failure& failure) {
    return (failure.state == FailureState::persistent || failure.state == FailureState::flaky) &&
           failure.first_bad->day < lead().first_bad->day;
  });
  return lead().state == FailureState::fresh && older != failures.end() ? *older : lead();
}

bool FailureGroup::is_known() const {
  return std::ranges::all_of(failures,
                             [](const Failure& failure) { return failure.issue.has_value(); });
}

std::vector<FailureGroup> group_failures(std::vector<Failure> failures, const History& window,
                                         const Policy& policy, const std::vector<Hint>& hints) {
  std::ranges::stable_sort(failures, {}, [](const Failure& failure) {
    return std::tuple(!failure.pull_request.empty(), urgency_rank(failure.state),
                      failure.first_bad->day, std::string_view(failure.test),
                      std::string_view(failure.build));
  });
  std::map<std::pair<std::string, std::string>, FailureGroup> by_key;
  for (auto& failure : failures) {
    auto& group = by_key[group_key(failure)];
    group.failures.push_back(std::move(failure));
  }
  const HintMatcher matcher(hints);
  const PlaceComparer places(window, policy);
  std::vector<FailureGroup> groups;
  for (auto& [key, group] : by_key) {
    group.tests = distinct(group.failures, &Failure::test);
    group.builds = distinct(group.failures, &Failure::build);
    places.explain(group);
    group.hint = matcher.first_match(group.lead().signature);
    groups.push_back(std::move(group));
  }
  // Among equally urgent groups, the larger come first.
  std::ranges::stable_sort(groups, std::greater(),
                           [](const FailureGroup& group) { return group.failures.size(); });
  sort_by_urgency(groups);
  return groups;
}

void sort_by_urgency(std::vector<FailureGroup>& groups) {
  std::ranges::stable_sort(groups, {}, [](const FailureGroup& group) {
    return std::pair(group.is_known(), urgency_rank(group.lead().state));
  });
}

}  // namespace overrun
