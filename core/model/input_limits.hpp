#pragma once

#include <cstddef>

/// Sizes past which input is refused. docs/architecture.md lists them.
namespace overrun::input_limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;
inline constexpr std::size_t file_bytes = 1024 * mebibyte;  // also a reply, and after gunzip
inline constexpr std::size_t output_bytes = 256 * mebibyte;
inline constexpr std::size_t settings_bytes = 16 * mebibyte;  // policy, CMake and ini files
inline constexpr std::size_t policy_line_bytes = 4096;
inline constexpr std::size_t name_bytes = 8192;
inline constexpr int nesting = 200;
inline constexpr int sync_days = 3660;
inline constexpr double seconds = 1e8;

}  // namespace overrun::input_limits
