#pragma once

#include "formats/jenkins.hpp"
#include "sources/jenkins/jenkins_link.hpp"
#include "sources/pull.hpp"

namespace overrun {

/// Fetches one build's results by the best means that it offers, and stores them.
void pull_jenkins_build(Pull& pull, const JenkinsJob& job, const jenkins::Build& build,
                        const std::string& project);

}  // namespace overrun
