#pragma once

#include <map>
#include <string>
#include <string_view>

namespace overrun::test {

/// Each feeds bytes to the parsers of one kind. It may throw std::runtime_error, and do nothing
/// worse.
const std::map<std::string, void (*)(std::string_view)>& fuzzed_parsers();

}  // namespace overrun::test
