#pragma once

#include "patch/builds.hpp"
#include "patch/checkout.hpp"

namespace overrun {

inline constexpr std::string_view atdm_folder = "cmake/std/atdm";

/// Whether a tweak file is named as before 2019, when TriBITS could not yet set RUN_SERIAL.
bool has_early_name(const std::string& path);

/// The tweak file that a build reads, among those of the checkout. It may be one that does not
/// exist yet, if the folder's other files settle its name. Throws InDoubt otherwise.
std::string tweaks_file_of(const BuildInfo& build, const Checkout& checkout);

}  // namespace overrun
