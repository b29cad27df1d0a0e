#pragma once

#include <map>
#include "advice/advice.hpp"
#include "base/files.hpp"
#include "failures/failure_groups.hpp"
#include "failures/nights.hpp"

namespace overrun {

/// What a nightly report is made from. It owns none of it.
struct ReportContent {
  std::vector<const History*> projects;
  const std::vector<const Risk*>& risks;
  const std::vector<const Advice*>& advice;
  const std::vector<FailureGroup>& groups;
  const std::vector<BuildNights>& nights;
  std::string_view notice;  // stands above all else, if there is one
  const Names& notes;
};

/// What a nightly job can fail on: `timeout`, `act`, `new` and `missing`, each with its count.
/// `act` includes timeouts. `new` leaves out pull requests and failures that have an issue.
using FindingCounts = std::map<std::string, std::size_t>;
FindingCounts count_findings(const ReportContent& content);

enum class ReportFormat { html, markdown };
/// By the end of the file's name. Throws UsageError for one that fits neither.
ReportFormat report_format_of(const Path& file);

std::string report_text(const ReportContent& content, ReportFormat format);

}  // namespace overrun
