#pragma once

#include "workspace/failures.hpp"
#include "workspace/findings.hpp"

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

/// What began in a submission that arrived after `seen`; without that, in the last three nights.
/// Builds that are down are always listed.
std::vector<News> news_since(std::optional<SubmissionId> seen, const Findings& findings,
                             const Failures& failures, const Policy& policy);

}  // namespace overrun
