#pragma once

#include "formats/jenkins.hpp"
#include "sources/pull.hpp"

namespace overrun {

/// Fetches one build's results by the best means that it offers, and stores them as those of `job`.
void pull_jenkins_build(Pull& pull, const Submission& job, const jenkins::Build& build);

}  // namespace overrun
