#pragma once

#include "advice/survey.hpp"
#include "workspace/workspace.hpp"

// What types cost in whole builds. This reads the cases of tests that are far from their limit too.
namespace overrun {

/// Adds the instantiation options to the offers of the survey's advice.
void add_type_options(Workspace& workspace, Survey& survey, const Observer& observer);

struct BuildTypes {
  std::string project;
  std::string build;
  std::vector<TypeCost> costs;
  std::vector<OptionEffect> removable;
  std::size_t tests_without_times = 0;
};

/// For each selected build of the survey. The filter's tests do not narrow what an option removes.
std::vector<BuildTypes> types_of_builds(Workspace& workspace, const Survey& survey,
                                        const Filter& filter, const Observer& observer);

}  // namespace overrun
