#pragma once

#include <map>
#include <set>
#include "model/history.hpp"
#include "model/policy.hpp"
#include "model/selector.hpp"

namespace overrun {

/// Two builds that differ only in what is compared.
struct BuildPair {
  std::string a;
  std::string b;
  Names shared_sites;  // if there are any, the builds are compared site by site
  /// The first of each build's last three nights.
  Day a_recent{};
  Day b_recent{};
};

/// The two sides of a comparison.
struct Pairing {
  std::set<const StoredSubmission*> a;
  std::set<const StoredSubmission*> b;
  std::string compared;  // a facet, `site` or `date`; empty if the builds differ in name alone
  std::vector<BuildPair> pairs;
  Names unpaired;
  Names other_differences;  // each could be the real cause
};

/// A submission that both selectors pick is on neither side.
Pairing pair_builds(const std::vector<SubmissionPtr>& submissions, const Selector& a,
                    const Selector& b, const Policy& policy);

}  // namespace overrun
