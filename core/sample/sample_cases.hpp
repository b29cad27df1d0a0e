#pragma once

#include <string_view>
#include "model/submission.hpp"

namespace overrun {

/// The submissions that a file of resources/sample/cases stands for.
std::vector<Submission> reconstruct_case(std::string_view description,
                                         const std::string& file_name);

}  // namespace overrun
