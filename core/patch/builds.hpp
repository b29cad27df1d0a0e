#pragma once

#include "model/history.hpp"
#include "model/policy.hpp"

#include <map>

namespace overrun {

/// What patch styles need to know of a build.
struct BuildInfo {
  BuildRule rule;  // `match` is the build's name
  Names sites;
  bool has_mpi_names = false;     // most of its tests end in `_MPI_<n>`
  bool named_by_jenkins = false;  // so its name is that of a job or a stage
  std::string project;
  std::string stated_ini_section;  // that a submission uploaded
};
using BuildInfos = std::map<std::string, BuildInfo>;

BuildInfos describe_builds(const History& history, const Policy& policy);

}  // namespace overrun
