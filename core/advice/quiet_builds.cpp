#include "advice/quiet_builds.hpp"

#include "timing/parameters.hpp"

namespace overrun {

QuietBuilds find_quiet_builds(const std::vector<SubmissionPtr>& submissions, const Names& expected,
                              std::size_t nights) {
  std::map<std::string, std::set<Day>> days_by_build;
  for (const auto& build : expected) days_by_build[build];

  for (const auto& submission : submissions) {
    auto& own = days_by_build[submission->build];
    if (submission->extent == Extent::none || submission->run_count == 0) continue;
    own.insert(submission->day);
  }
  QuietBuilds quiet{.nights = nights};
  const double least =
      parameters::evidence::quiet_build_fraction * static_cast<double>(quiet.nights);
  for (const auto& [build, days] : days_by_build) {
    if (static_cast<double>(days.size()) < least) quiet.nights_by_build[build] = days.size();
  }
  return quiet;
}

}  // namespace overrun
