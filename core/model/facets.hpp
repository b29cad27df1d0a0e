#pragma once

#include <map>
#include <string>
#include <string_view>

namespace overrun {

/// What sets a build apart: `compiler`, `cuda`, `rocm`, `mode`, `backend`, `system`, `arch`, and
/// `variant` for the words that are none of these. The policy may add others. An unknown facet is
/// absent.
using Facets = std::map<std::string, std::string, std::less<>>;

/// The value of `cuda` when a name does not give the version.
inline constexpr std::string_view unknown_version = "unknown";

Facets facets_from_name(std::string_view build);
/// `gcc-12.2.0` for `/usr/bin/g++` and its version. Empty for a name such as `c++` or `mpicxx`,
/// which any compiler may bear.
std::string compiler_facet(std::string_view program, std::string_view version);
std::string facet(const Facets& facets, std::string_view name);

}  // namespace overrun
