#pragma once

#include "execute/case_pair.hpp"
#include "execute/case_queue.hpp"
#include "report/row_writer.hpp"

namespace overrun {

Record measured_case_record(const MeasuredTest& test, const MeasuredCase& measured,
                            const DashboardTimes& dashboard,
                            const std::vector<CasePair>& comparisons);
Record activity_record(const Activity& activity);
Record activity_pair_record(const ActivityPair& pair);

}  // namespace overrun
