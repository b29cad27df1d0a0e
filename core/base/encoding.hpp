#pragma once

#include <string>

namespace overrun {

/// Valid UTF-8 without NULs. Bytes that are not UTF-8 are read as Windows-1252, which has all the
/// letters of Latin-1.
std::string repair_utf8(std::string bytes);

/// The same for a whole file, which may also be UTF-16 or start with a byte-order mark. Throws if
/// it is UTF-16 or UTF-32, and damaged.
std::string to_utf8(std::string bytes);

}  // namespace overrun
