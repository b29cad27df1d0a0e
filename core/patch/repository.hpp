#pragma once

#include "base/files.hpp"

namespace overrun {

/// The web page of the checkout's remote `origin`, without any credentials. Empty if it has none.
std::string repository_address(const Path& checkout);

}  // namespace overrun
