#pragma once

#include "patch/plan.hpp"

namespace overrun {

/// The advice spares each case's last passing run, but a file that serves several builds can take
/// it all the same. `others` are the other builds that an item's edit reaches.
class CoverGuard {
 public:
  /// Throws Inexpressible if the edit, after those noted, leaves a case passing nowhere.
  void check(const PatchItem& item, const Names& others) const;
  void note(const PatchItem& item, const Names& others);

 private:
  std::map<std::pair<std::string, std::string>, Names> off_;  // the builds, by test and case
  bool shared_ = false;
};

}  // namespace overrun
