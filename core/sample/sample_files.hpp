#pragma once

#include "base/files.hpp"
#include "model/submission.hpp"

namespace overrun {

/// Changes whenever the sample's resources do.
std::string sample_version();

/// Writes the policy, the checkout and the other plain files. Those that exist stay, since the user
/// may have edited them.
void write_sample_files(const Path& folder);
/// Writes a Test.xml for each night and build of the main project, and returns the project's name.
std::string write_sample_results(const Path& folder);
/// The other projects, which have no files.
std::vector<Submission> sample_case_submissions();

}  // namespace overrun
