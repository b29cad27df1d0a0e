#pragma once

#include "frameworks/framework.hpp"

namespace overrun {

const TestFramework& doctest_framework();

}  // namespace overrun
