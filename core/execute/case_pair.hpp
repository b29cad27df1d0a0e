#pragma once

#include <map>
#include "model/measured.hpp"

namespace overrun {

/// What two cases spent on one kernel, copy or the like. Either may have spent nothing.
struct ActivityPair {
  Activity own;
  Activity other;
};

/// A measured case beside its twin, or beside itself in another folder. It points into both tests.
struct CasePair {
  const MeasuredCase* own = nullptr;
  const MeasuredCase* other = nullptr;
  std::string other_folder;  // empty for a twin

  /// The other's time over the own. Empty unless both passed, and took long enough to tell.
  std::optional<double> ratio() const;
  /// Whether they differ by more than two single runs of one case usually do.
  bool differs() const;
  /// The largest difference first. None unless both were traced.
  std::vector<ActivityPair> activities() const;
};

/// Finds what the cases of one test can be compared with. It keeps references to the tests.
class CaseComparer {
 public:
  /// Of `others`, those count that are the same test in another folder.
  CaseComparer(const MeasuredTest& test, const std::vector<const MeasuredTest*>& others);

  /// With itself in each other folder, and then with each twin.
  std::vector<CasePair> comparisons_of(const MeasuredCase& own) const;

 private:
  std::map<std::string, const MeasuredTest*> by_folder_;
  std::multimap<std::string, const MeasuredCase*> by_twin_key_;
};

}  // namespace overrun
