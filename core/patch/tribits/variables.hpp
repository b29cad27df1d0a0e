#pragma once

#include "patch/style.hpp"

// The variables by which TriBITS changes a test. Styles `atdm` and `ini` both set them.
namespace overrun {

/// A TriBITS variable that expresses a change.
struct TribitsSetting {
  std::string variable;
  bool is_list = false;      // `_EXTRA_ARGS`
  std::string value = "ON";  // of any other
};

TribitsSetting tribits_setting(const PatchItem& item, const StyleContext& context);

/// The `;` list of arguments with the change merged into its filter, and all else kept.
std::string changed_arguments(const std::string& arguments, const PatchItem& item);

}  // namespace overrun
