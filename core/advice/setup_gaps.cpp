#include "advice/setup_gaps.hpp"

namespace overrun {

SetupGaps find_setup_gaps(const Survey& survey, const std::vector<const Risk*>& risks,
                          const std::vector<const Advice*>& advice, const Policy& policy) {
  const auto& history = survey.history;
  SetupGaps gaps{history.project};
  std::set<Day> nights;
  for (const auto& submission : history.submissions) {
    if (submission->run_count > 0) nights.insert(submission->day);
  }
  gaps.nights = nights.size();

  std::set<std::pair<std::string, std::string>> places;  // builds and sites
  for (const auto* risk : risks) {
    if (risk->project != history.project) continue;
    if (risk->limit.source >= LimitSource::ctest_default)
      gaps.builds_without_limit.insert(risk->build);
    places.emplace(risk->build, risk->worst().series->site());
  }
  for (const auto& [build, site] : places) {
    if (!policy.facets_of(build, site).contains("mode")) gaps.builds_without_mode.insert(build);
  }
  for (const auto* one : advice) {
    const auto& risk = one->risk;
    if (risk.project != history.project) continue;
    if (one->missing_times) gaps.tests_without_times[*one->missing_times].insert(risk.test);
    if (one->doubts().contains(Doubt::limit) && risk.limit.source < LimitSource::ctest_default)
      gaps.tests_with_doubtful_limit.insert(risk.test);
  }
  return gaps;
}

}  // namespace overrun
