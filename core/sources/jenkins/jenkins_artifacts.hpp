#pragma once

#include "formats/jenkins.hpp"
#include "sources/ci/file_times.hpp"

// Which of a build's artifacts hold its results. A workspace that is kept between builds archives
// those of earlier ones again.
namespace overrun {

Names test_xml_artifacts(const jenkins::Build& build);
/// JUnit files and LastTest logs.
Names other_result_artifacts(const jenkins::Build& build);

struct ArtifactResults {
  ParsedResults results;
  std::optional<FileTime> time;
};

/// Drops the files that an earlier build wrote.
void drop_leftovers(std::vector<ArtifactResults>& files, const jenkins::Build& build);

}  // namespace overrun
