#include "compare/pairing.hpp"
#include <algorithm>
#include "timing/parameters.hpp"

namespace overrun {
namespace {

using FacetsByBuild = std::map<std::string, Facets>;

Names differing_facets(const Facets& a, const Facets& b) {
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

template <typename ValueOf>
std::set<std::string> values_in(const SubmissionSet& side, ValueOf value_of) {
  std::set<std::string> values;
  for (const auto* submission : side) values.insert(value_of(*submission));
  return values;
}

FacetsByBuild builds_of(const SubmissionSet& side, const Policy& policy) {
  FacetsByBuild builds;
  for (const auto* submission : side) {
    if (!builds.contains(submission->build))
      builds[submission->build] = policy.for_build(submission->build).facets;
  }
  return builds;
}

std::vector<BuildPair> pairs_differing_in(const std::string& name, const FacetsByBuild& a,
                                          const FacetsByBuild& b) {
  std::vector<BuildPair> pairs;
  for (const auto& [first, first_facets] : a) {
    for (const auto& [second, second_facets] : b) {
      const auto found = differing_facets(first_facets, second_facets);
      const bool only_cuda = name == "cuda" && found == Names{"backend"} &&
                             first_facets.contains("cuda") != second_facets.contains("cuda");
      if (found.empty() || found == Names{name} || only_cuda) pairs.push_back({first, second});
    }
  }
  return pairs;
}

/// For sides given by glob: the facets in which no value is on both sides.
Names facets_that_always_differ(const FacetsByBuild& a, const FacetsByBuild& b) {
  std::optional<Names> common;
  for (const auto& [first, first_facets] : a) {
    for (const auto& [second, second_facets] : b) {
      const auto found = differing_facets(first_facets, second_facets);
      if (!common) common = found;
      std::erase_if(*common, [&](const std::string& name) { return !has(found, name); });
    }
  }
  return common.value_or(Names{});
}

/// What sets two selections of the same builds apart.
std::string compared_within_builds(const Selector& a, const Selector& b) {
  // A facet can be that of a site, such as its GPU.
  const auto named = differing_facets(a.facets(), b.facets());
  if (named.size() == 1) return named.front();
  if (a.site() != b.site()) return "site";
  return "date";
}

void choose_pairs(Pairing& pairing, const Selector& a, const Selector& b, const FacetsByBuild& in_a,
                  const FacetsByBuild& in_b) {
  for (const auto& [build, facets] : in_a) {
    if (in_b.contains(build)) pairing.pairs.push_back({build, build});
  }
  if (!pairing.pairs.empty()) {
    pairing.compared = compared_within_builds(a, b);
    return;
  }
  auto differing = differing_facets(a.facets(), b.facets());
  if (differing.empty()) differing = facets_that_always_differ(in_a, in_b);
  if (differing.size() > 1) return;
  if (!differing.empty()) pairing.compared = differing.front();
  pairing.pairs = pairs_differing_in(pairing.compared, in_a, in_b);
}

Day start_of_last_nights(const SubmissionSet& side, const std::string& build) {
  using parameters::compare::recent_nights;
  std::set<Day> nights;
  for (const auto* submission : side) {
    if (submission->build == build &&
        (submission->extent == Extent::complete || submission->state != BuildState::ok))
      nights.insert(submission->day);
  }
  if (std::ssize(nights) < recent_nights) return {};
  return *std::prev(nights.end(), recent_nights);
}

std::set<std::string> sites_of(const SubmissionSet& side, const std::string& build) {
  std::set<std::string> sites;
  for (const auto* submission : side) {
    if (submission->build == build && !submission->site.empty()) sites.insert(submission->site);
  }
  return sites;
}

Names shared_sites(const Pairing& pairing, const BuildPair& pair) {
  Names shared;
  std::ranges::set_intersection(sites_of(pairing.a, pair.a), sites_of(pairing.b, pair.b),
                                std::back_inserter(shared));
  if (shared.size() > parameters::compare::most_shared_sites) return {};
  return shared;
}

Names unpaired_builds(const std::vector<BuildPair>& pairs, const FacetsByBuild& in_a,
                      const FacetsByBuild& in_b) {
  std::set<std::string> builds;
  for (const auto* side : {&in_a, &in_b}) {
    for (const auto& [build, facets] : *side) builds.insert(build);
  }
  for (const auto& pair : pairs) {
    builds.erase(pair.a);
    builds.erase(pair.b);
  }
  return {builds.begin(), builds.end()};
}

void find_other_differences(Pairing& pairing, const Policy& policy) {
  auto a = pairing.a;
  auto b = pairing.b;
  if (!pairing.pairs.empty()) {
    const auto is_unpaired = [&](const StoredSubmission* submission) {
      return has(pairing.unpaired, submission->build);
    };
    std::erase_if(a, is_unpaired);
    std::erase_if(b, is_unpaired);
  }
  std::map<std::pair<std::string, std::string>, Facets> facets;  // by build and site
  std::set<std::string> facet_names;
  for (const auto* side : {&a, &b}) {
    for (const auto* submission : *side) {
      const auto [entry, is_new] = facets.try_emplace({submission->build, submission->site});
      if (is_new) entry->second = policy.facets_of(submission->build, submission->site);
      for (const auto& [name, value] : entry->second) facet_names.insert(name);
    }
  }

  const auto check = [&](const std::string& name, const auto& value_of) {
    OtherDifference difference{name, values_in(a, value_of), values_in(b, value_of)};
    if (name != pairing.compared && difference.in_a != difference.in_b)
      pairing.other_differences.push_back(std::move(difference));
  };
  for (const auto& name : facet_names)
    check(name, [&](const StoredSubmission& submission) {
      return facet(facets.at({submission.build, submission.site}), name);
    });
  check("site", [](const StoredSubmission& submission) { return submission.site; });
  check("node", [](const StoredSubmission& submission) {
    if (submission.node == submission.site) return std::string();
    return submission.node;
  });
  check("revision", [](const StoredSubmission& submission) {
    return submission.revision.substr(0, parameters::compare::revision_length);
  });

  std::set<Day> nights_of_a;
  for (const auto* submission : a) nights_of_a.insert(submission->day);
  const bool share_a_night = std::ranges::any_of(
      b, [&](const StoredSubmission* submission) { return nights_of_a.contains(submission->day); });
  pairing.nights_differ = !share_a_night && !pairing.is_over_time();
}

Names builds_with_unknown_cuda(const std::vector<SubmissionPtr>& submissions,
                               const Policy& policy) {
  std::set<std::string> builds;
  for (const auto& submission : submissions) builds.insert(submission->build);
  std::erase_if(builds, [&](const std::string& build) {
    return facet(policy.for_build(build).facets, "cuda") != unknown_version;
  });
  return {builds.begin(), builds.end()};
}

}  // namespace

Pairing pair_builds(const std::vector<SubmissionPtr>& submissions, const Selector& a,
                    const Selector& b, const Policy& policy) {
  Pairing pairing;
  for (const auto& submission : submissions) {
    const auto facets = policy.facets_of(submission->build, submission->site);
    const auto is_picked_by = [&](const Selector& selector) {
      return selector.days().contains(submission->day) &&
             selector.has(submission->build, submission->site, facets);
    };
    const bool is_a = is_picked_by(a);
    const bool is_b = is_picked_by(b);
    if (is_a && !is_b) pairing.a.insert(submission.get());
    if (is_b && !is_a) pairing.b.insert(submission.get());
  }
  if (pairing.a.empty() || pairing.b.empty()) return pairing;

  const auto in_a = builds_of(pairing.a, policy);
  const auto in_b = builds_of(pairing.b, policy);
  choose_pairs(pairing, a, b, in_a, in_b);
  for (auto& pair : pairing.pairs) {
    pair.shared_sites = shared_sites(pairing, pair);
    pair.a_recent = start_of_last_nights(pairing.a, pair.a);
    pair.b_recent = start_of_last_nights(pairing.b, pair.b);
  }
  pairing.unpaired = unpaired_builds(pairing.pairs, in_a, in_b);
  find_other_differences(pairing, policy);
  if (pairing.compared == "cuda")
    pairing.unknown_cuda_version = builds_with_unknown_cuda(submissions, policy);
  return pairing;
}

}  // namespace overrun
