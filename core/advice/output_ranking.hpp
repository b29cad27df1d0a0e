#pragma once

#include "advice/survey.hpp"

namespace overrun {

/// The runs whose output is worth a request, most useful first and at most `budget` of them.
std::vector<RunKey> rank_outputs(const Survey& survey, const Policy& policy, std::size_t budget);

}  // namespace overrun
