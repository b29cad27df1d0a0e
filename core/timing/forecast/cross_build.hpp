#pragma once

#include "model/facets.hpp"
#include "timing/forecast/forecast.hpp"
#include "timing/profile.hpp"

namespace overrun {

/// Case times from elsewhere: another build, another site, or the nights before a step.
struct Donor {
  std::string build;
  Facets facets;
  Profile profile;
  const Series* series = nullptr;
  bool before_step = false;
};

/// A log-normal belief about a time.
struct Belief {
  double log_seconds = 0;
  double deviation = 0;
  Evidence evidence = Evidence::other_build;
};

/// Estimates the cases that a build did not finish, from their twins and from donors.
class CrossBuildEstimator {
 public:
  /// `donors` are ordered most similar first. Keeps references to its arguments.
  CrossBuildEstimator(const Profile& own, const std::string& build, const Facets& facets,
                      const std::vector<const Donor*>& donors, double limit, double case_variance);

  /// The more certain of what the twin says and what the donors say.
  std::optional<Belief> estimate(const std::string& name) const;
  /// The time outside any case.
  std::optional<Belief> overhead() const;
  /// How unsure the common scale of the donors is.
  double scale_deviation() const;

 private:
  struct Scaled {
    const Profile* profile = nullptr;
    bool same_build = false;
    double log_scale = 0;
    double variance = 0;  // of one family around the scale
    double families = 0;  // how many the scale rests on
  };

  Scaled scale(const Donor& donor, bool same_build, bool same_mode, double limit) const;
  std::optional<Belief> from_twin(const std::string& name) const;
  template <typename SecondsIn>
  std::optional<Belief> from_donors(SecondsIn seconds_in) const;

  const Profile& own_;
  double case_variance_;
  std::unordered_map<std::string, std::vector<const Profile::Case*>> finished_by_family_;
  std::vector<Scaled> donors_;
};

}  // namespace overrun
