#include "patch/builds.hpp"

namespace overrun {

BuildInfos describe_builds(const History& history, const Policy& policy) {
  BuildInfos builds;
  for (const auto& submission : history.submissions) {
    auto [build, is_new] = builds.try_emplace(submission->build);
    if (is_new) {
      // Nothing shows that CMake identifies a stated compiler as its file name suggests.
      build->second.rule = policy.rules_of(submission->build);
      if (const auto known = policy.known_builds.find(submission->build);
          known != policy.known_builds.end())
        build->second.stated_ini_section = known->second.ini_section;
    }
    build->second.project = history.project;
    build->second.named_by_jenkins |= is_named_by_jenkins(*submission);
    if (!has(build->second.sites, submission->site))
      build->second.sites.push_back(submission->site);
  }
  std::map<std::string_view, int> mpi_lead;
  for (const auto& test : history.tests) {
    for (const auto& series : test.series)
      mpi_lead[series.build()] += contains(test.test, "_MPI_") ? 1 : -1;
  }
  for (auto& [name, build] : builds) build.has_mpi_names = mpi_lead[name] >= 0;
  return builds;
}

}  // namespace overrun
