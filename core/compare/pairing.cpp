#include "compare/pairing.hpp"
#include <fmt/format.h>
#include <algorithm>

namespace overrun {
namespace {

using Side = std::set<const StoredSubmission*>;
using Builds = std::map<std::string, Facets>;

Names differences(const Facets& a, const Facets& b) {
  auto both = a;
  both.insert(b.begin(), b.end());
  Names names;
  for (const auto& [name, value] : both) {
    if (facet(a, name) != facet(b, name)) names.push_back(name);
  }
  // Having a CUDA version is part of being a CUDA build.
  if (has(names, "backend") && a.contains("cuda") != b.contains("cuda")) std::erase(names, "cuda");
  return names;
}

template <typename Value>
std::set<std::string> values_in(const Side& side, Value value) {
  std::set<std::string> values;
  for (const auto* submission : side) values.insert(value(*submission));
  return values;
}

std::string listed(const std::set<std::string>& values) {
  Names names;
  for (const auto& value : values) names.push_back(value.empty() ? "not known" : value);
  return shortened(join(names, ", "), 100);
}

std::vector<BuildPair> pairs_differing_in(const std::string& name, const Builds& a,
                                          const Builds& b) {
  std::vector<BuildPair> pairs;
  for (const auto& [first, first_facets] : a) {
    for (const auto& [second, second_facets] : b) {
      const auto found = differences(first_facets, second_facets);
      const bool only_cuda = name == "cuda" && found == Names{"backend"} &&
                             first_facets.contains("cuda") != second_facets.contains("cuda");
      if (found.empty() || found == Names{name} || only_cuda) pairs.push_back({first, second});
    }
  }
  return pairs;
}

/// For sides given by glob: the facets in which no value is on both sides.
Names facets_that_part(const Builds& a, const Builds& b) {
  std::optional<Names> common;
  for (const auto& [first, first_facets] : a) {
    for (const auto& [second, second_facets] : b) {
      const auto found = differences(first_facets, second_facets);
      if (!common) common = found;
      std::erase_if(*common, [&](const std::string& name) { return !has(found, name); });
    }
  }
  return common.value_or(Names{});
}

Day start_of_last_nights(const Side& side, const std::string& build) {
  std::set<Day> nights;
  for (const auto* submission : side) {
    if (submission->build == build &&
        (submission->extent == Extent::complete || submission->state != BuildState::ok))
      nights.insert(submission->day);
  }
  return nights.size() < 3 ? Day{} : *std::next(nights.rbegin(), 2);
}

void choose_pairs(Pairing& pairing, const Selector& a, const Selector& b, const Builds& in_a,
                  const Builds& in_b) {
  auto named = differences(a.facets(), b.facets());
  for (const auto& [build, facets] : in_a) {
    if (in_b.contains(build)) pairing.pairs.push_back({build, build});
  }
  if (!pairing.pairs.empty()) {
    // A facet can be that of a site, such as its GPU.
    pairing.compared = named.size() == 1 ? named.front() : a.site() != b.site() ? "site" : "date";
    return;
  }
  if (named.empty()) named = facets_that_part(in_a, in_b);
  if (named.size() > 1) return;
  pairing.compared = named.empty() ? "" : named.front();
  pairing.pairs = pairs_differing_in(pairing.compared, in_a, in_b);
}

void list_other_differences(Pairing& pairing, const Policy& policy) {
  auto a = pairing.a;
  auto b = pairing.b;
  for (auto* side : {&a, &b}) {
    if (!pairing.pairs.empty())
      std::erase_if(
          *side, [&](const auto* submission) { return has(pairing.unpaired, submission->build); });
  }
  std::map<std::pair<std::string, std::string>, Facets> facets;
  std::set<std::string> names;
  for (const auto* side : {&a, &b}) {
    for (const auto* submission : *side) {
      const auto [entry, is_new] = facets.try_emplace({submission->build, submission->site});
      if (is_new) entry->second = policy.facets_of(submission->build, submission->site);
      for (const auto& [name, value] : entry->second) names.insert(name);
    }
  }
  const auto report = [&](const std::string& name, const auto& value) {
    const auto in_a = values_in(a, value);
    const auto in_b = values_in(b, value);
    if (name != pairing.compared && in_a != in_b)
      pairing.other_differences.push_back(
          fmt::format("{}: {} against {}", name, listed(in_a), listed(in_b)));
  };
  for (const auto& name : names)
    report(name, [&](const StoredSubmission& s) {
      return facet(facets.at({s.build, s.site}), name);
    });
  report("site", [](const StoredSubmission& s) { return s.site; });
  report("node", [](const StoredSubmission& s) { return s.node == s.site ? "" : s.node; });
  report("revision", [](const StoredSubmission& s) { return s.revision.substr(0, 7); });
  const auto nights = [](const Side& side) {
    return values_in(side, [](const StoredSubmission& s) { return day_text(s.day); });
  };
  if (const auto [in_a, in_b] = std::pair(nights(a), nights(b));
      pairing.compared != "date" && std::ranges::find_first_of(in_a, in_b) == in_a.end())
    pairing.other_differences.emplace_back("date: the sides share no night");
}

}  // namespace

Pairing pair_builds(const std::vector<SubmissionPtr>& submissions, const Selector& a,
                    const Selector& b, const Policy& policy) {
  Pairing pairing;
  Builds in_a;
  Builds in_b;
  for (const auto& submission : submissions) {
    const auto facets = policy.facets_of(submission->build, submission->site);
    const auto picks = [&](const Selector& selector) {
      return selector.days().contains(submission->day) &&
             selector.has(submission->build, submission->site, facets);
    };
    const bool is_a = picks(a);
    if (is_a == picks(b)) continue;
    (is_a ? pairing.a : pairing.b).insert(submission.get());
    const auto [build, is_new] = (is_a ? in_a : in_b).try_emplace(submission->build);
    if (is_new) build->second = policy.for_build(submission->build).facets;
  }
  if (in_a.empty() || in_b.empty()) return pairing;
  choose_pairs(pairing, a, b, in_a, in_b);
  std::set<std::string> paired;
  for (auto& pair : pairing.pairs) {
    paired.insert({pair.a, pair.b});
    const auto sites = [](const Side& side, const std::string& build) {
      return values_in(side,
                       [&](const StoredSubmission& s) { return s.build == build ? s.site : ""; });
    };
    std::ranges::set_intersection(sites(pairing.a, pair.a), sites(pairing.b, pair.b),
                                  std::back_inserter(pair.shared_sites));
    std::erase(pair.shared_sites, "");
    pair.a_recent = start_of_last_nights(pairing.a, pair.a);
    pair.b_recent = start_of_last_nights(pairing.b, pair.b);
    // Agents that change every night leave too few runs on each.
    if (pair.shared_sites.size() > 3) pair.shared_sites.clear();
  }
  in_a.merge(in_b);
  for (const auto& [build, facets] : in_a) {
    if (!paired.contains(build)) pairing.unpaired.push_back(build);
  }
  list_other_differences(pairing, policy);
  return pairing;
}

}  // namespace overrun
