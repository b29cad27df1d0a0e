#pragma once

#include <map>
#include <string_view>

namespace overrun {

/// The files of resources/, by their path below it.
const std::map<std::string_view, std::string_view>& embedded_files();

}  // namespace overrun
