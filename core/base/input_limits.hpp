#pragma once

#include <cstddef>

/// Sizes past which input is refused. docs/reference/limits.md lists them.
namespace overrun::input_limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;
/// Also a reply, a file after gunzip, and all the compressed outputs of a file once inflated.
inline constexpr std::size_t file_bytes = 1024 * mebibyte;
inline constexpr std::size_t output_bytes = 256 * mebibyte;
inline constexpr std::size_t settings_bytes = 16 * mebibyte;  // policy, CSV, CMake and ini files
inline constexpr std::size_t policy_line_bytes = 4096;
inline constexpr std::size_t name_bytes = 8192;
inline constexpr std::size_t address_bytes = 65'536;
inline constexpr int address_filters = 500;
inline constexpr int nesting = 200;
/// Larger artifacts on GitHub and GitLab are not downloaded.
inline constexpr std::size_t likely_artifact_bytes = 200 * mebibyte;
inline constexpr std::size_t other_artifact_bytes = 10 * mebibyte;
inline constexpr std::size_t log_labels = 500;
inline constexpr std::size_t archive_members = 200'000;
inline constexpr int archive_nesting = 4;
inline constexpr std::size_t ini_lines = 1'000'000;  // of a section, with all that it uses
inline constexpr int sync_days = 3660;
inline constexpr double seconds = 1e8;

/// How much of a name, a single word or a server's message an error or a detail repeats.
inline constexpr std::size_t quoted_name_bytes = 200;
inline constexpr std::size_t quoted_word_bytes = 40;
inline constexpr std::size_t quoted_message_bytes = 300;

}  // namespace overrun::input_limits
