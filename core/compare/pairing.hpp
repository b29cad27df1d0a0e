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
  /// The first of each build's last few nights.
  Day a_recent{};
  Day b_recent{};
};

using SubmissionSet = std::set<const StoredSubmission*>;

/// Something besides what is compared in which the sides differ. It could be the real cause.
struct OtherDifference {
  std::string name;            // a facet, `site`, `node` or `revision`
  std::set<std::string> in_a;  // an empty value is not known
  std::set<std::string> in_b;
};

/// The two sides of a comparison.
struct Pairing {
  SubmissionSet a;
  SubmissionSet b;
  std::string compared;  // a facet, `site` or `date`; empty if the builds differ in name alone
  std::vector<BuildPair> pairs;
  Names unpaired;
  std::vector<OtherDifference> other_differences;
  bool nights_differ = false;  // the sides share no night, although dates are not compared
  Names unknown_cuda_version;  // the builds that a comparison of CUDA versions cannot place

  bool is_over_time() const { return compared == "date"; }
};

/// A submission that both selectors pick is on neither side.
Pairing pair_builds(const std::vector<SubmissionPtr>& submissions, const Selector& a,
                    const Selector& b, const Policy& policy);

}  // namespace overrun
