#pragma once

#include "model/submission.hpp"

namespace overrun {

/// The submissions that a description such as resources/sample/project.toml stands for: its
/// figures, with seeded filler around them.
std::vector<Submission> reconstruct(std::string_view description);

}  // namespace overrun
