#pragma once

#include <map>
#include "failures/failure_groups.hpp"
#include "failures/nights.hpp"
#include "timing/risk.hpp"

namespace overrun {

/// Something that a maintainer has not seen yet.
struct News {
  enum class Kind { timeout, failure, near_limit, missing_build };

  Kind kind = Kind::timeout;
  std::string project;
  std::string test;
  std::string build;
  Day day{};
  std::string text;
};

/// Where the maintainer's knowledge ends.
struct LastVisit {
  std::optional<SubmissionId> newest_seen;  // without it, a project's last few nights are new
  std::map<std::string, Day> last_days;     // by project

  bool has_seen(const StoredSubmission& submission) const;
};

/// What began since the visit, most urgent first. Builds that are down are always listed. `risks`
/// has the most urgent first.
std::vector<News> collect_news(const LastVisit& visit, const std::vector<FailureGroup>& groups,
                               const std::vector<const Risk*>& risks,
                               const std::vector<BuildNights>& nights, const Policy& policy);

}  // namespace overrun
