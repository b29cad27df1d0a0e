#pragma once

#include "frameworks/framework.hpp"

namespace overrun {

const TestFramework& gtest_framework();

}  // namespace overrun
