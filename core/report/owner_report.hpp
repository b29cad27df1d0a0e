#pragma once

#include "execute/case_pair.hpp"
#include "execute/case_queue.hpp"
#include "report/document.hpp"

namespace overrun {

/// A measured test with what it is to be set beside.
struct MeasuredView {
  const MeasuredTest* test = nullptr;
  DashboardTimes dashboard;
  std::vector<const MeasuredCase*> cases;  // those to show
  CaseComparer comparer;

  /// The longest first.
  std::vector<const MeasuredCase*> slowest(std::size_t most) const;
};

/// With all its cases that have run, beside the same test in the other folders among `stored`. It
/// points into both.
MeasuredView view_of(const MeasuredTest& test, DashboardTimes dashboard,
                     const std::vector<MeasuredTest>& stored);

/// For a test's owner: each case's time, and for the slowest where it goes and what would help.
Document owner_report(const std::vector<MeasuredView>& views);

}  // namespace overrun
