#pragma once

#include "base/error.hpp"
#include "frameworks/gtest/gtest_filter.hpp"
#include "patch/plan.hpp"

// What the patch styles share.
namespace overrun {

/// The style cannot express the change so that it would take effect.
class Inexpressible : public Error {
 public:
  using Error::Error;
};

/// It is unclear which file serves the build.
class InDoubt : public Error {
 public:
  using Error::Error;
};

struct StyleContext {
  Checkout& checkout;
  const BuildInfos& builds;
  Names& warnings;
  /// The other builds that read what a style has just edited.
  Names also_reached;
};

// A line here declares the function `write_<name>` and offers it as a style.
// clang-format off
#define OVERRUN_PATCH_STYLES(EACH) \
  EACH(atdm)                       \
  EACH(ini)                        \
  EACH(cmake)
// clang-format on

#define OVERRUN_DECLARE_STYLE(name) void write_##name(const PatchItem& item, StyleContext& context);
OVERRUN_PATCH_STYLES(OVERRUN_DECLARE_STYLE)

std::string filter_line(const PatchItem& item);
void write_output_size(Checkout& checkout);

/// The reason and the figures, in a sentence or two.
std::string summary_of(const PatchItem& item);
/// The same as `#` lines.
std::string comment_for(const PatchItem& item);

GtestFilter changed_filter(GtestFilter filter, const Change& change);
/// The filter that the test last ran with. It comes from a server, so one that CMake could take
/// for syntax is refused.
GtestFilter filter_in_force(const PatchItem& item);

/// A TriBITS variable that expresses a change.
struct TribitsSetting {
  std::string variable;
  bool is_list = false;  // `_EXTRA_ARGS`; the others are switched ON
};
TribitsSetting tribits_setting(const PatchItem& item, const StyleContext& context);
/// The `;` list of arguments with the change merged into its filter, and all else kept.
std::string changed_arguments(const std::string& arguments, const PatchItem& item);

}  // namespace overrun
