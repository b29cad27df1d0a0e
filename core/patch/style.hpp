#pragma once

#include "base/error.hpp"
#include "patch/checkout.hpp"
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

class CmakeDraft;

/// What a style works with while it writes one item.
struct StyleContext {
  Checkout& checkout;
  CmakeDraft& cmake;
  const BuildInfos& builds;
  std::string comment;  // the reason for the change, as `#` lines
  Names warnings;
  Names questions;     // on what is written and can do no harm, but may have no effect
  Names also_reached;  // the other builds that read what the style has edited
};

/// The framework whose filter the test takes.
const TestFramework& framework_of(const PatchItem& item);

/// The filter's text with the change made. Throws if the framework cannot exclude so many cases.
std::string changed_filter(const TestFramework& framework, std::string_view filter,
                           const ChangeCases& cases);

/// The filter of a part hides the cases of the other parts. Given to the whole test, it would lose
/// them.
void refuse_filter_of_part(const PatchItem& item);

/// The filter that the test last ran with. It comes from a server, so one that CMake could take
/// for syntax is refused.
std::string filter_in_force(const PatchItem& item);

}  // namespace overrun
