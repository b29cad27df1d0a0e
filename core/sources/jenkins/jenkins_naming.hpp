#pragma once

#include "formats/jenkins.hpp"
#include "sources/jenkins/jenkins_link.hpp"
#include "sources/pull.hpp"

namespace overrun {

/// The build's names, times and pull request, without runs.
Submission describe_jenkins_build(const Pull& pull, const JenkinsJob& job,
                                  const jenkins::Build& build, const std::string& project);

}  // namespace overrun
