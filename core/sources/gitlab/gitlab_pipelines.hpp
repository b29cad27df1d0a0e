#pragma once

#include "sources/gitlab/gitlab_link.hpp"
#include "sources/pull.hpp"

namespace overrun {

/// Stores each finished job of the pipelines that the link points to, and of their children.
void pull_gitlab(Pull& pull, const GitlabLink& link, const DayChoice& choice);

}  // namespace overrun
