#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include "base/input_limits.hpp"

namespace overrun {

/// A file's text, whether it was gzipped or saved with a BOM, in UTF-16 or with CRLF.
std::string decode_file(std::string bytes, std::size_t most_bytes = input_limits::settings_bytes);
/// A program's output without colour codes, CTest's escapes or MPI rank tags.
std::string clean_output(std::string raw);
/// True only if `clean_output` would change nothing, which spares a copy.
bool is_clean_output(std::string_view raw);

}  // namespace overrun
