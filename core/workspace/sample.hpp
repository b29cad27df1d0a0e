#pragma once

#include <array>
#include "workspace/workspace.hpp"

namespace overrun {

inline constexpr std::string_view sample_notice =
    "This sample is a reconstruction: the published facts of Trilinos issue 2827 (2018) and of "
    "four other failures, with seeded filler around them.";

/// A part of the sample that is worth a look, and the filter that shows it.
struct SampleCase {
  std::string_view title;
  std::string_view project;
  std::string_view last_day;
};

inline constexpr std::array sample_cases{
    SampleCase{"An update breaks CUDA 8", "Trilinos", "2018-05-28"},
    SampleCase{"It passes again, on another GPU", "CMSSW"},
    SampleCase{"Which failures are the pull request's?", "CMSSW-Jenkins"},
    SampleCase{"A launch failure now and then", "PIConGPU"},
    SampleCase{"It fails at some sites only", "DCA++"}};

/// Writes the sample's files and imports them, unless that has been done. It goes into the options'
/// cache if one is given and empty, else into a file of its own. Returns the options that open it.
WorkspaceOptions load_sample(WorkspaceOptions options, const Observer& observer = {});

/// The checkout that a patch edits when none is named: the sample's own, for the sample.
std::optional<Path> default_checkout(Workspace& workspace);

}  // namespace overrun
