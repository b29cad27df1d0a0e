#pragma once

#include "advice/assessment.hpp"

// The remedies other than disabling cases. Each is empty where it cannot help.
namespace overrun {

/// Runs the cases in the fewest gtest shards that fit.
std::optional<Remedy> split_remedy(const Assessment& assessment, const Policy& policy);
std::optional<Remedy> run_alone_remedy(const Assessment& assessment);
std::optional<Remedy> raise_limit_remedy(const Assessment& assessment, const Policy& policy);
Remedy disable_test_remedy(const Assessment& assessment);

}  // namespace overrun
