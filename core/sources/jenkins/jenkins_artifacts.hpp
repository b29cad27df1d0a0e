#pragma once

#include "formats/jenkins.hpp"

// Which of a build's artifacts hold its results. A workspace that is kept between builds archives
// those of earlier ones again.
namespace overrun {

Names test_xml_artifacts(const jenkins::Build& build);
/// JUnit files and LastTest logs.
Names other_result_artifacts(const jenkins::Build& build);

/// When a file was written, by its own account.
struct FileTime {
  Instant at{};
  bool has_zone = false;
};

struct ArtifactResults {
  ParsedResults results;
  std::optional<FileTime> time;
};

std::optional<FileTime> time_of_last_test_log(std::string_view file, const jenkins::Build& build);
std::optional<FileTime> time_of_report(const ParsedResults& results);

/// Drops the files that an earlier build wrote.
void drop_leftovers(std::vector<ArtifactResults>& files, const jenkins::Build& build);

}  // namespace overrun
