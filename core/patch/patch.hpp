#pragma once

#include "patch/checkout.hpp"
#include "patch/plan.hpp"

namespace overrun {

/// The words that go into a patch, which report/ supplies.
struct PatchWording {
  /// The reason and the figures of one change, for a comment.
  std::function<std::string(const PatchItem&)> explain = [](const PatchItem&) { return ""; };
  /// For the items that the patch holds, and whether it lifts the cap on output.
  std::function<std::string(const std::vector<PatchItem>&, bool)> commit_message =
      [](const auto&, bool) { return ""; };
};

struct Patch {
  std::string style;
  std::string text;  // a diff; for style `filter`, a line for each test
  std::vector<FileEdit> edits;
  std::string commit_message;
  std::vector<Change> changes;                   // those that it holds
  std::map<TestInBuild, std::size_t> positions;  // of those in `text`
  Names warnings;
  Names left_out;   // changes that this style or checkout cannot express, and why
  Names questions;  // what is in doubt, and how to settle that
};

Names patch_styles();
bool style_needs_source(const std::string& style);

/// Reads the checkout but writes nothing.
Patch make_patch(const PatchPlan& plan, const PatchWording& wording = {});

/// Says why a patch would leave an item out, and nothing if it would not.
using ObstacleFinder = std::function<std::optional<std::string>(const PatchItem&)>;
/// It keeps a reference to `builds`, and remembers its searches of the checkout.
ObstacleFinder obstacle_finder(const BuildInfos& builds, const PatchTarget& target);

}  // namespace overrun
