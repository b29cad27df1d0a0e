#pragma once

#include "model/facets.hpp"
#include "timing/case_catalog.hpp"
#include "timing/forecast/forecast.hpp"
#include "timing/profile.hpp"

namespace overrun {

/// Case times from elsewhere: another build, another site, the nights before a step, or a build
/// folder.
struct ReferenceTimes {
  std::string build;
  Facets facets;
  Profile profile;
  const Series* series = nullptr;
  bool before_step = false;
  bool is_build_folder = false;  // that resembles the build; it has no series
};

/// An estimate of a time, as a log-normal distribution.
struct TimeEstimate {
  double log_seconds = 0;
  double deviation = 0;
  TimeBasis basis = TimeBasis::other_build;
};

/// Estimates the cases that a build did not finish, from their twins and from references.
class CrossBuildEstimator {
 public:
  /// `references` are ordered most similar first. Keeps references to its arguments.
  CrossBuildEstimator(const Profile& own, const std::string& build, const Facets& facets,
                      const CaseCatalog& catalog,
                      const std::vector<const ReferenceTimes*>& references, double limit,
                      double case_variance);

  /// What a build folder says, if it can be scaled. Otherwise the more certain of what the twin
  /// says and what the references say.
  std::optional<TimeEstimate> estimate(const std::string& name) const;
  /// The scaled time for which the case ran in a build folder without finishing, or 0.
  double least_seconds(const std::string& name) const;
  /// The time outside any case.
  std::optional<TimeEstimate> overhead() const;
  /// How unsure the common scale of the references is.
  double scale_deviation() const;

 private:
  struct Scaled {
    const Profile* profile = nullptr;
    bool same_build = false;
    bool is_build_folder = false;
    double log_scale = 0;
    double variance = 0;  // of one family around the scale
    double families = 0;  // how many the scale rests on

    double scale_variance() const;
    bool is_scaled_folder() const { return is_build_folder && families > 0; }
  };

  Scaled scale(const ReferenceTimes& reference, bool same_build, bool same_mode,
               double limit) const;
  std::optional<TimeEstimate> from_build_folder(const std::string& name) const;
  std::optional<TimeEstimate> from_twin(const std::string& name) const;
  template <typename SecondsIn>
  std::optional<TimeEstimate> from_references(SecondsIn seconds_in) const;

  const Profile& own_;
  const std::string& build_;
  const CaseCatalog& catalog_;
  double case_variance_;
  std::unordered_map<std::string, std::vector<const Profile::Case*>> finished_by_family_;
  std::vector<Scaled> references_;
};

}  // namespace overrun
