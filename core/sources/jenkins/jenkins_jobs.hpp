#pragma once

#include "sources/jenkins/jenkins_link.hpp"
#include "sources/pull.hpp"

namespace overrun {

/// Walks what the link points to and stores its builds. Finished builds are fetched only once.
void pull_jenkins(Pull& pull, const JenkinsLink& link, const DayChoice& choice);

}  // namespace overrun
