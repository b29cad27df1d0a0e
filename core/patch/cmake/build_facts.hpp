#pragma once

#include "patch/builds.hpp"
#include "patch/checkout.hpp"

#include <functional>

namespace overrun {

/// Something that a build's facets say and CMake can check.
struct BuildFact {
  std::string condition;
  /// Whether the condition is surely false in another build. A name that is silent proves nothing.
  std::function<bool(const BuildRule&)> rules_out;
  /// The name states it outright, so it is checked even if no known build needs telling apart.
  bool is_stated = false;
};

/// The build type, the compiler and the CUDA version.
std::vector<BuildFact> toolchain_facts(const BuildRule& build, const Checkout& checkout);

/// The options, such as OpenMP or MPI, that the checkout has a variable for.
std::vector<BuildFact> option_facts(const BuildRule& build, const Checkout& checkout);

}  // namespace overrun
