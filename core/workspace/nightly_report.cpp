#include "workspace/nightly_report.hpp"
#include "workspace/listings.hpp"
#include "workspace/sample.hpp"

namespace overrun {

FindingCounts write_report(Workspace& workspace, const Filter& filter, std::optional<double> limit,
                           const Path& file, const Observer& observer) {
  const auto format = report_format_of(file);
  if (workspace.projects({}).empty())
    throw Error("the cache is empty, so there is nothing to report; sync or import first");
  if (!has_test(workspace, filter))
    throw Error("no test matches '{}', so there is nothing to report", filter.test);
  const auto failures = find_failures(workspace, filter, observer);
  if (failures.nights.empty())
    throw Error("no build matches the filter, so there is nothing to report");
  const auto findings = assess_timeouts(workspace, filter, limit, observer);

  ReportContent content{.risks = findings.risks,
                        .advice = findings.advice,
                        .groups = failures.groups,
                        .nights = failures.nights,
                        .notes = findings.notes};
  for (const auto& survey : findings.surveys) content.projects.push_back(&survey.history);
  if (workspace.is_sample()) content.notice = sample_notice;
  write_file(file, report_text(content, format));
  return count_findings(content);
}

}  // namespace overrun
