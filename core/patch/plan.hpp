#pragma once

#include "advice/advice.hpp"
#include "patch/checkout.hpp"

namespace overrun {

/// What patch styles need to know of a build.
struct BuildInfo {
  BuildRule rule;  // `match` is the build's name
  Names sites;
  bool has_mpi_names = false;  // most of its tests end in `_MPI_<n>`
};
using BuildInfos = std::map<std::string, BuildInfo>;

BuildInfos describe_builds(const History& history, const Policy& policy);

struct PatchItem {
  Change change;
  const Advice* advice =
      nullptr;  // the facts behind it; the change may differ from the advised one
};

struct PatchRequest {
  std::string style;
  std::optional<Path> source;
  std::vector<PatchItem> items;
  BuildInfos builds;
  bool keep_output = false;  // also raise CTest's cap on the output of passing tests
};

struct Patch {
  std::string text;  // a diff; for style `filter`, a line for each test
  std::vector<FileEdit> edits;
  std::string commit_message;
  std::vector<Change> changes;  // those that it holds
  Names warnings;
  Names left_out;   // changes that this style or checkout cannot express, and why
  Names questions;  // changes whose file is in doubt, and how to settle that
};

Names patch_styles();
bool style_needs_source(const std::string& style);
/// The style that fits the files of a checkout; without one, `filter`.
std::string detect_style(const std::optional<Path>& source);

/// Reads the checkout but writes nothing.
Patch make_patch(const PatchRequest& request);
/// Where in the patch's text an item begins, or npos.
std::size_t position_in_patch(const Patch& patch, const PatchItem& item);

}  // namespace overrun
