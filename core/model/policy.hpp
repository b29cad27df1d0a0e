#pragma once

#include "base/text.hpp"
#include "model/case_name.hpp"
#include "model/facets.hpp"

namespace overrun {

/// Settings for the builds whose name matches. Later rules override earlier ones.
struct BuildRule {
  std::string match;
  Facets facets;
  std::optional<bool> keep_all_cases;
  std::string tweaks_file;
  std::string ini_section;
  std::string cmake_condition;
};

/// Facets of the sites whose name matches, such as their GPU.
struct SiteRule {
  std::string match;
  Facets facets;
};

/// Settings for the tests whose name matches, in the builds that match.
struct TestRule {
  std::string match;
  std::string build = "*";
  std::optional<double> limit;
  Names protect;  // globs of case names
  Names force;
};

/// A CMake option that builds a library, and its tests, for some types.
struct TypeOption {
  std::string name;
  TypeKind kind = TypeKind::scalar;
  Names types;  // globs

  bool builds(const CaseType& type) const {
    return type.kind == kind && any_glob_matches(types, type.name);
  }
};

/// As in resources/options.toml.
struct Library {
  std::string name;
  Names known_by;
  Names tests;
  std::vector<TypeOption> options;
};

/// What the cache knows of a build beyond its name.
struct KnownBuild {
  std::string compiler;
  std::string ini_section;
  Names reported_names;  // of the pull requests, if only those run this configuration
};
using KnownBuilds = std::map<std::string, KnownBuild, std::less<>>;

/// The values and their meaning are in resources/policy.toml. Shares are fractions of the limit.
struct Policy {
  int window_days = 0;
  double default_limit = 0;

  double act_share = 0;
  double watch_share = 0;
  int act_timeouts = 0;
  int baseline_nights = 0;

  double ceiling_share = 0;
  double target_share = 0;
  double least_saving_share = 0;
  double put_back_share = 0;
  int most_cases = 0;
  int search_cap = 0;
  Names prefer_types;
  DeclaredTypes types;

  Names keep_modes;
  bool keep_newest_cuda_debug = false;
  int keep_until_timeouts = 0;

  std::vector<BuildRule> builds;
  std::vector<SiteRule> sites;
  std::vector<TestRule> tests;
  std::vector<Library> libraries;
  KnownBuilds known_builds;  // not from the file

  /// Whether the glob matches the build's name, or that of one of its pull requests.
  bool names_build(std::string_view glob, std::string_view build) const;
  /// All matching rules as one, with the facets that the name gives.
  BuildRule rules_of(std::string_view build) const;
  /// The same, with the compiler that its reports state where the name is less exact.
  BuildRule for_build(std::string_view build) const;
  /// The build's facets, and the site's where the build has no such.
  Facets facets_of(std::string_view build, std::string_view site) const;
  /// The rules for a test that was split go on to hold for its parts.
  TestRule for_test(std::string_view build, std::string_view test,
                    std::string_view whole_test) const;
};

}  // namespace overrun
