#pragma once

#include <map>
#include <string_view>

namespace overrun {

/// The files of resources/, by their path below it, and the runner's sources below runner/.
const std::map<std::string_view, std::string_view>& embedded_files();

}  // namespace overrun
