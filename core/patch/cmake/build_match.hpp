#pragma once

#include "patch/builds.hpp"
#include "patch/checkout.hpp"

namespace overrun {

/// How the patch can recognise one build.
struct BuildMatch {
  /// For CMake's `if`. It is the policy's, or it holds in no other known build. May be empty.
  std::string condition;
  bool is_from_policy = false;
  /// Whether the build's name, as the CI job's or as BUILDNAME, may select it.
  bool by_name = false;
  /// Whether something shows that the build does bear that name.
  bool name_is_given = false;
  /// The known builds that nothing which CMake knows tells from this one, or to which the policy
  /// gives the same condition.
  Names alike;

  /// Whether the patch can be expected to take effect.
  bool is_sure() const { return !condition.empty() || (by_name && name_is_given); }
};

BuildMatch match_build(const std::string& build, const BuildInfos& builds,
                       const Checkout& checkout);

}  // namespace overrun
