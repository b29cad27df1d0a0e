#pragma once

#include "frameworks/framework.hpp"

namespace overrun {

const TestFramework& boost_framework();

}  // namespace overrun
