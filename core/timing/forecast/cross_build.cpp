#include "timing/forecast/cross_build.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace overrun {
namespace {

using stats::square;

// How far one family strays from the overall ratio of two builds, as the standard deviation of the
// log ratio. The last two were measured on the Kokkos 2.7 tests: -O0 against -Og and against -O2.
constexpr double within_build = 0.10;
constexpr double within_mode = 0.20;
constexpr double across_modes = 0.48;
constexpr double prior_families = 6;  // how many shared families these figures count for

// The same for twins: with their ratio known from elsewhere, differing only in index types, and
// differing in the scalar.
constexpr double twins_with_ratio = 0.04;
constexpr double index_twins = 0.12;
constexpr double scalar_twins = 0.45;

constexpr double unscaled = 0.6;  // of the overall ratio, when two builds share no finished case
constexpr std::size_t most_donors = 6;

std::optional<double> seconds_of(const Profile& profile, const std::string& name) {
  const auto* found = profile.find(name);
  return found != nullptr ? found->seconds : std::nullopt;
}

}  // namespace

CrossBuildEstimator::CrossBuildEstimator(const Profile& own, const std::string& build,
                                         const Facets& facets,
                                         const std::vector<const Donor*>& donors, double limit,
                                         double case_variance)
    : own_(own), case_variance_(case_variance) {
  for (const auto& known : own.cases) {
    if (known.seconds)
      finished_by_family_[split_case_name(known.name).twin_key()].push_back(&known);
  }
  for (const auto* donor : donors) {
    donors_.push_back(scale(*donor, donor->build == build,
                            facet(donor->facets, "mode") == facet(facets, "mode"), limit));
  }
}

CrossBuildEstimator::Scaled CrossBuildEstimator::scale(const Donor& donor, bool same_build,
                                                       bool same_mode, double limit) const {
  stats::Values ratios;
  stats::Values weights;
  for (const auto& [family, members] : finished_by_family_) {
    double here = 0;
    double there = 0;
    for (const auto* member : members) {
      const auto seconds = seconds_of(donor.profile, member->name);
      if (!seconds || *seconds < 0.005) continue;
      here += *member->seconds;
      there += *seconds;
    }
    // Quick cases are mostly set-up, which scales differently.
    if (here < 0.002 * limit) continue;
    ratios.push_back(std::log(here / there));
    weights.push_back(std::min(1.0, here / (0.02 * limit)));
  }
  Scaled scaled{&donor.profile, same_build};
  const double centre = stats::median(ratios);
  const double prior = same_build ? within_build : same_mode ? within_mode : across_modes;
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    scaled.families += weights[i];
    scaled.log_scale += weights[i] * std::clamp(ratios[i], centre - 3 * prior, centre + 3 * prior);
  }
  Scatter scatter{.degrees = std::max(scaled.families - 1, 0.0)};
  if (!ratios.empty()) {
    scaled.log_scale /= scaled.families;
    for (std::size_t i = 0; i < ratios.size(); ++i) {
      scatter.squares +=
          weights[i] * square(std::min(std::abs(ratios[i] - scaled.log_scale), 4 * prior));
    }
  }
  scaled.variance = scatter.variance(square(prior), prior_families);
  return scaled;
}

template <typename SecondsIn>
std::optional<Belief> CrossBuildEstimator::from_donors(SecondsIn seconds_in) const {
  std::vector<std::pair<double, const Scaled*>> offers;
  for (const auto& donor : donors_) {
    if (!seconds_in(*donor.profile)) continue;
    const double of_scale =
        donor.families > 0 ? donor.variance / std::max(donor.families, 0.3) : square(unscaled);
    offers.emplace_back(donor.variance + of_scale, &donor);
  }
  if (offers.empty()) return std::nullopt;
  std::ranges::stable_sort(offers, {}, &std::pair<double, const Scaled*>::first);
  offers.resize(std::min(offers.size(), most_donors));
  // Half of the best donor's variance is this build's own quirk, which more donors cannot remove.
  const double own_share = offers.front().first / 2;
  double weights = 0;
  double sum = 0;
  for (const auto& [variance, donor] : offers) {
    const double weight = 1 / (variance - own_share);
    weights += weight;
    sum += weight * (std::log(std::max(*seconds_in(*donor->profile), 1e-4)) + donor->log_scale);
  }
  const auto& [best_variance, best] = offers.front();
  // The scale's part of the doubt is common to all cases, and is counted once, by the model.
  return Belief{sum / weights,
                std::sqrt((own_share + 1 / weights) * best->variance / best_variance),
                best->same_build ? Evidence::same_build : Evidence::other_build};
}

std::optional<Belief> CrossBuildEstimator::from_twin(const std::string& name) const {
  const auto parts = split_case_name(name);
  const auto family = finished_by_family_.find(parts.twin_key());
  if (family == finished_by_family_.end()) return std::nullopt;
  std::optional<Belief> best;
  for (const auto* twin : family->second) {
    if (twin->name == name) continue;
    stats::Values ratios;
    double finishes = 0;
    for (const auto& donor : donors_) {
      const auto* own = donor.profile->find(name);
      const auto other = seconds_of(*donor.profile, twin->name);
      if (own == nullptr || !(own->seconds >= 0.005 && other >= 0.005)) continue;
      ratios.push_back(std::log(*own->seconds / *other));
      finishes += own->finishes;
    }
    const auto twin_parts = split_case_name(twin->name);
    const bool same_scalar =
        twin_parts.scalar == parts.scalar && !(parts.ordinal + parts.offset + parts.layout).empty();
    double variance = square(same_scalar ? index_twins : scalar_twins);
    if (!ratios.empty()) {
      const Scatter between_builds{stats::squares(ratios), static_cast<double>(ratios.size() - 1)};
      variance =
          between_builds.variance(square(twins_with_ratio), 2) + 2 * case_variance_ / finishes;
    }
    const Belief belief{std::log(*twin->seconds) + stats::mean(ratios),
                        std::sqrt(variance + case_variance_ / twin->finishes), Evidence::twin};
    if (!best || belief.deviation < best->deviation) best = belief;
  }
  return best;
}

std::optional<Belief> CrossBuildEstimator::estimate(const std::string& name) const {
  const auto twin = from_twin(name);
  const auto donors =
      from_donors([&](const Profile& profile) { return seconds_of(profile, name); });
  if (twin && donors)
    return twin->deviation <= std::hypot(donors->deviation, scale_deviation()) ? twin : donors;
  return twin ? twin : donors;
}

std::optional<Belief> CrossBuildEstimator::overhead() const {
  if (own_.overhead) return Belief{std::log(std::max(*own_.overhead, 1e-4)), 0, Evidence::measured};
  return from_donors([](const Profile& profile) { return profile.overhead; });
}

double CrossBuildEstimator::scale_deviation() const {
  double variance = square(unscaled);
  for (const auto& donor : donors_) {
    if (donor.families > 0 && donor.profile->whole)
      variance = std::min(variance, donor.variance / std::max(donor.families, 0.3));
  }
  return std::sqrt(variance);
}

}  // namespace overrun
