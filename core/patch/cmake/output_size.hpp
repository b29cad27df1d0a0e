#pragma once

#include "patch/checkout.hpp"

namespace overrun {

/// Makes CTest keep the whole output of passing tests, which holds their case times.
void write_output_size(Checkout& checkout);

}  // namespace overrun
