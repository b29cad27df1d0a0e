#pragma once

#include "patch/style.hpp"

// Earlier releases wrote a script of test properties for each build into test-overrides/, and put
// filters and shards beside a test's add_test call. They go on working. These functions move an
// entry to rules.cmake when it is to change, or when it hangs on BUILDNAME, which few projects set.
namespace overrun {

/// Takes the named cases out of the older entries for this test and build, and returns what is left
/// for a rule to do. A case stays in an entry that surely disables it already.
ChangeCases take_over_cases(const PatchItem& item, const ChangeCases& cases, StyleContext& context);

/// True if an older entry surely gives the property this value. Otherwise any such entry is
/// removed.
bool take_over_property(const PatchItem& item, const std::string& name, const std::string& value,
                        StyleContext& context);

/// The shards that older patches made of a test.
struct OlderShards {
  bool in_this_build = false;
  bool in_every_build = false;
  bool in_other_builds = false;
};
OlderShards find_older_shards(const std::string& test, const std::string& build,
                              const StyleContext& context);
/// Removes those that hold in this build.
void remove_older_shards(const std::string& test, const std::string& build, StyleContext& context);

}  // namespace overrun
