#include "workspace/news.hpp"

namespace overrun {

std::vector<News> news_since(std::optional<SubmissionId> seen, const Findings& findings,
                             const Failures& failures, const Policy& policy) {
  LastVisit visit{seen};
  for (const auto& survey : findings.surveys)
    visit.last_days[survey.history.project] = survey.history.days.last;
  return collect_news(visit, failures.groups, findings.risks, failures.nights, policy);
}

}  // namespace overrun
