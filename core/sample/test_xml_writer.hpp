#pragma once

#include "model/submission.hpp"

namespace overrun {

/// As CTest writes it, for the sample project and for simulations.
std::string write_test_xml(const Submission& submission);

}  // namespace overrun
