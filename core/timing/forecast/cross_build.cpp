#include "timing/forecast/cross_build.hpp"

#include "timing/parameters.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace overrun {
namespace {

using stats::square;

namespace cross_build = parameters::cross_build;

constexpr double least_logged_seconds = 1e-4;  // so that a time of 0 has a logarithm

/// How far one family strays from the overall ratio of two sets of runs.
double family_deviation(bool same_build, bool same_mode) {
  if (same_build) return cross_build::within_build;
  return same_mode ? cross_build::within_mode : cross_build::across_modes;
}

std::optional<double> seconds_of(const Profile& profile, const std::string& name) {
  const auto* found = profile.find(name);
  return found != nullptr ? found->seconds : std::nullopt;
}

}  // namespace

CrossBuildEstimator::CrossBuildEstimator(const Profile& own, const std::string& build,
                                         const Facets& facets, const CaseCatalog& catalog,
                                         const std::vector<const ReferenceTimes*>& references,
                                         double limit, double case_variance)
    : own_(own), build_(build), catalog_(catalog), case_variance_(case_variance) {
  for (const auto& known : own.cases) {
    if (known.seconds)
      finished_by_family_[catalog.parts(build, known.name).twin_key()].push_back(&known);
  }
  for (const auto* reference : references) {
    // A build folder is on another machine, and so no closer than another build.
    references_.push_back(scale(*reference,
                                reference->build == build && !reference->is_build_folder,
                                facet(reference->facets, "mode") == facet(facets, "mode"), limit));
  }
  // Another machine may be any number of times quicker, so this build's own cases are the better
  // guide.
  if (!finished_by_family_.empty())
    std::erase_if(references_, [](const Scaled& scaled) {
      return scaled.is_build_folder && scaled.families == 0;
    });
}

double CrossBuildEstimator::Scaled::scale_variance() const {
  if (families == 0) return square(cross_build::unscaled);
  return variance / std::max(families, cross_build::least_families);
}

CrossBuildEstimator::Scaled CrossBuildEstimator::scale(const ReferenceTimes& reference,
                                                       bool same_build, bool same_mode,
                                                       double limit) const {
  stats::Values ratios;
  stats::Values weights;
  for (const auto& [family, members] : finished_by_family_) {
    double here = 0;
    double there = 0;
    for (const auto* member : members) {
      const auto seconds = seconds_of(reference.profile, member->name);
      if (!seconds || *seconds < cross_build::least_case_seconds) continue;
      here += *member->seconds;
      there += *seconds;
    }

    if (here < cross_build::least_family_share * limit) continue;
    ratios.push_back(std::log(here / there));
    weights.push_back(std::min(1.0, here / (cross_build::full_family_share * limit)));
  }
  Scaled scaled{&reference.profile, same_build, reference.is_build_folder};
  const double centre = stats::median(ratios);
  const double prior = family_deviation(same_build, same_mode);
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    scaled.families += weights[i];
    scaled.log_scale +=
        weights[i] * std::clamp(ratios[i], centre - cross_build::ratio_deviations * prior,
                                centre + cross_build::ratio_deviations * prior);
  }
  Scatter scatter{.degrees = std::max(scaled.families - 1, 0.0)};
  if (!ratios.empty()) {
    scaled.log_scale /= scaled.families;
    for (std::size_t i = 0; i < ratios.size(); ++i) {
      scatter.squares += weights[i] * square(std::min(std::abs(ratios[i] - scaled.log_scale),
                                                      cross_build::scatter_deviations * prior));
    }
  }
  scaled.variance = scatter.variance(square(prior), cross_build::prior_families);
  return scaled;
}

template <typename SecondsIn>
std::optional<TimeEstimate> CrossBuildEstimator::from_references(SecondsIn seconds_in) const {
  std::vector<std::pair<double, const Scaled*>> offers;
  for (const auto& reference : references_) {
    if (!seconds_in(*reference.profile)) continue;
    offers.emplace_back(reference.variance + reference.scale_variance(), &reference);
  }
  if (offers.empty()) return std::nullopt;
  std::ranges::stable_sort(offers, {}, &std::pair<double, const Scaled*>::first);
  offers.resize(std::min(offers.size(), cross_build::most_references));
  const double own_share = offers.front().first * cross_build::own_variance_fraction;
  double weights = 0;
  double sum = 0;
  for (const auto& [variance, reference] : offers) {
    const double weight = 1 / (variance - own_share);
    weights += weight;
    sum += weight * (std::log(std::max(*seconds_in(*reference->profile), least_logged_seconds)) +
                     reference->log_scale);
  }
  const auto& [best_variance, best] = offers.front();
  // The scale's part of the doubt is common to all cases, and is counted once, by the model.
  return TimeEstimate{sum / weights,
                      std::sqrt((own_share + 1 / weights) * best->variance / best_variance),
                      best->same_build ? TimeBasis::same_build : TimeBasis::other_build};
}

std::optional<TimeEstimate> CrossBuildEstimator::from_twin(const std::string& name) const {
  const auto parts = catalog_.parts(build_, name);
  const auto family = finished_by_family_.find(parts.twin_key());
  if (family == finished_by_family_.end()) return std::nullopt;
  std::optional<TimeEstimate> best;
  for (const auto* twin : family->second) {
    if (twin->name == name) continue;
    stats::Values ratios;
    double finishes = 0;
    for (const auto& reference : references_) {
      const auto* own = reference.profile->find(name);
      const auto other = seconds_of(*reference.profile, twin->name);
      if (own == nullptr || !(own->seconds >= cross_build::least_case_seconds &&
                              other >= cross_build::least_case_seconds))
        continue;
      ratios.push_back(std::log(*own->seconds / *other));
      finishes += own->finishes;
    }
    const auto twin_parts = catalog_.parts(build_, twin->name);
    const bool same_scalar =
        twin_parts.scalar == parts.scalar && !(parts.ordinal + parts.offset + parts.layout).empty();
    double variance = square(same_scalar ? cross_build::index_twins : cross_build::scalar_twins);
    if (!ratios.empty()) {
      const Scatter between_builds{stats::squares(ratios), static_cast<double>(ratios.size() - 1)};
      variance = between_builds.variance(square(cross_build::twins_with_ratio),
                                         cross_build::prior_twin_builds) +
                 2 * case_variance_ / finishes;
    }
    const TimeEstimate guess{std::log(*twin->seconds) + stats::mean(ratios),
                             std::sqrt(variance + case_variance_ / twin->finishes),
                             TimeBasis::twin};
    if (!best || guess.deviation < best->deviation) best = guess;
  }
  return best;
}

std::optional<TimeEstimate> CrossBuildEstimator::from_build_folder(const std::string& name) const {
  for (const auto& reference : references_) {
    if (!reference.is_scaled_folder()) continue;
    if (const auto seconds = seconds_of(*reference.profile, name))
      return TimeEstimate{std::log(std::max(*seconds, least_logged_seconds)) + reference.log_scale,
                          std::sqrt(reference.variance), TimeBasis::build_folder};
  }
  return std::nullopt;
}

double CrossBuildEstimator::least_seconds(const std::string& name) const {
  for (const auto& reference : references_) {
    const auto* known = reference.is_scaled_folder() ? reference.profile->find(name) : nullptr;
    if (known != nullptr && (known->seconds || known->bound > 0))
      return known->bound * std::exp(reference.log_scale);
  }
  return 0;
}

std::optional<TimeEstimate> CrossBuildEstimator::estimate(const std::string& name) const {
  if (const auto measured = from_build_folder(name)) return measured;
  const auto twin = from_twin(name);
  const auto references =
      from_references([&](const Profile& profile) { return seconds_of(profile, name); });
  if (!twin) return references;
  if (!references) return twin;
  if (twin->deviation <= std::hypot(references->deviation, scale_deviation())) return twin;
  return references;
}

std::optional<TimeEstimate> CrossBuildEstimator::overhead() const {
  if (own_.overhead)
    return TimeEstimate{std::log(std::max(*own_.overhead, least_logged_seconds)), 0,
                        TimeBasis::measured};
  return from_references([](const Profile& profile) { return profile.overhead; });
}

double CrossBuildEstimator::scale_deviation() const {
  double variance = square(cross_build::unscaled);
  const bool has_only_folders = std::ranges::all_of(references_, &Scaled::is_build_folder);
  for (const auto& reference : references_) {
    if (reference.families > 0 && (reference.profile->whole || has_only_folders))
      variance = std::min(variance, reference.scale_variance());
  }
  return std::sqrt(variance);
}

}  // namespace overrun
