#pragma once

#include "frameworks/framework.hpp"

namespace overrun {

/// The unit tests of Trilinos.
const TestFramework& teuchos_framework();

}  // namespace overrun
