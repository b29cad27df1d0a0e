#pragma once

#include "sources/github/github_link.hpp"
#include "sources/pull.hpp"

namespace overrun {

/// Stores each finished job of the workflow runs that the link points to.
void pull_github(Pull& pull, const GithubLink& link, const DayChoice& choice);

}  // namespace overrun
