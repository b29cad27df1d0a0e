#include "failures/failure_groups.hpp"
#include <re2/re2.h>
#include <algorithm>
#include <deque>
#include <set>

namespace overrun {
namespace {

using Place = std::pair<std::string, std::string>;  // build and site

/// The values that the failing places have in these facets, if no passing place has the same.
std::optional<std::string> separation(const Names& names, const std::vector<Facets>& failing,
                                      const std::vector<Facets>& passing) {
  const auto values = [&](const Facets& facets) {
    Names terms;
    for (const auto& name : names)
      terms.push_back(name + "=" + (facets.contains(name) ? facet(facets, name) : "none"));
    return join(terms, " and ");
  };
  std::set<std::string> seen;
  for (const auto& facets : failing) seen.insert(values(facets));
  // A list with an entry for each failing build explains nothing.
  const bool is_place = names == Names{"site"};
  if ((seen.size() > 1 && !is_place && (names.size() > 1 || seen.size() == failing.size())) ||
      std::ranges::any_of(passing,
                          [&](const Facets& facets) { return seen.contains(values(facets)); }))
    return std::nullopt;
  return join({seen.begin(), seen.end()}, " or ");
}

/// Every facet that separates by itself, as the data cannot choose between them; else every pair.
std::string separate(const std::vector<Facets>& failing, const std::vector<Facets>& passing) {
  if (failing.empty() || passing.empty()) return "";
  std::set<std::string> names;
  for (const auto* side : {&failing, &passing}) {
    for (const auto& facets : *side) {
      for (const auto& [name, value] : facets) names.insert(name);
    }
  }
  Names singles;
  Names pairs;
  for (const auto& first : names) {
    if (const auto found = separation({first}, failing, passing)) singles.push_back(*found);
    for (auto second = names.upper_bound(first); second != names.end(); ++second) {
      if (const auto found = separation({first, *second}, failing, passing))
        pairs.push_back(*found);
    }
  }
  auto found = singles.empty() ? pairs : singles;
  // What a name leaves unsaid is the weakest of explanations.
  const auto rests_on_silence = [](const std::string& text) { return contains(text, "=none"); };
  if (!std::ranges::all_of(found, rests_on_silence)) std::erase_if(found, rests_on_silence);
  return shortened(join(found, "; equally "), 300);
}

class Contrast {
 public:
  Contrast(const History& window, const Policy& policy) : window_(window) {
    for (const auto& submission : window.submissions) {
      const auto [entry, is_new] = facets_.try_emplace({submission->build, submission->site});
      if (!is_new) continue;
      entry->second = policy.facets_of(submission->build, submission->site);
      entry->second["site"] = submission->site;
    }
  }

  /// Sets the places that failed against those that passed on the same nights.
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
          if (const Place place{series.build(), series.site()};
              !is_bad(run) && !failing.contains(place))
            passing.insert(place);
        }
      }
    }
    group.separated_by = separate(facets_of(failing), facets_of(passing));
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

}  // namespace

bool FailureGroup::is_known() const {
  return std::ranges::all_of(failures,
                             [](const Failure& failure) { return failure.issue.has_value(); });
}

std::vector<IssueLink> FailureGroup::links() const {
  const auto& signature = lead().signature;
  if (tests.empty() || (signature.is_specific() && !signature.is_generic()))
    return {{lead().project, signature.text}};
  std::vector<IssueLink> each;
  // An unknown signature changes when the output arrives, and the link must outlast that.
  for (const auto& test : tests)
    each.push_back({.project = lead().project,
                    .signature = signature.kind == FailureKind::unknown ? "" : signature.text,
                    .test = test});
  return each;
}

bool covers(const IssueLink& link, const Failure& failure) {
  const auto fits = [](const std::string& wanted, const std::string& value) {
    return wanted.empty() || wanted == value;
  };
  return fits(link.project, failure.project) && fits(link.signature, failure.signature.text) &&
         fits(link.build, failure.build) && fits(link.test, failure.test) &&
         (link.site.empty() || has(failure.sites, link.site));
}

std::vector<FailureGroup> group_failures(std::vector<Failure> failures, const History& window,
                                         const Policy& policy, const std::vector<Hint>& hints) {
  std::ranges::stable_sort(failures, {}, [](const Failure& f) {
    return std::tuple(!f.pull_request.empty(), f.state, f.first_bad->day, std::string_view(f.test),
                      std::string_view(f.build));
  });
  std::map<std::pair<std::string, std::string>, FailureGroup> by_key;
  for (auto& failure : failures) {
    auto& group =
        by_key[{failure.signature.text, failure.signature.is_specific() ? "" : failure.test}];
    group.failures.push_back(std::move(failure));
  }
  std::deque<RE2> patterns;
  for (const auto& hint : hints) patterns.emplace_back(hint.match);
  const Contrast contrast(window, policy);
  std::vector<FailureGroup> groups;
  for (auto& [key, group] : by_key) {
    group.tests = distinct(group.failures, &Failure::test);
    group.builds = distinct(group.failures, &Failure::build);
    contrast.explain(group);
    const auto& signature = group.lead().signature;
    const auto hint = std::ranges::find_if(patterns, [&](const RE2& pattern) {
      return RE2::PartialMatch(signature.line, pattern) ||
             RE2::PartialMatch(signature.text, pattern);
    });
    if (hint != patterns.end())
      group.hint = hints[static_cast<std::size_t>(hint - patterns.begin())];
    groups.push_back(std::move(group));
  }
  std::ranges::stable_sort(groups, {}, [](const FailureGroup& group) {
    return std::tuple(group.is_known(), group.lead().state, -std::ssize(group.failures));
  });
  return groups;
}

}  // namespace overrun
