#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace overrun {

/// Skips white space. Empty if the text holds anything else that is not base64.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace overrun
