#pragma once

#include "advice/survey.hpp"

namespace overrun {

/// What a project's results lack that would make the advice better. Each holds names.
struct SetupGaps {
  std::string project;
  std::size_t nights = 0;                                             // with results, in the window
  std::map<MissingTimes, std::set<std::string>> tests_without_times;  // of those near a limit
  std::set<std::string> builds_without_limit;
  std::set<std::string> tests_with_doubtful_limit;
  std::set<std::string> builds_without_mode;
};

/// `risks` and `advice` are those of the survey that the user selects.
SetupGaps find_setup_gaps(const Survey& survey, const std::vector<const Risk*>& risks,
                          const std::vector<const Advice*>& advice, const Policy& policy);

}  // namespace overrun
