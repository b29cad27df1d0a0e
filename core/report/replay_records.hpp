#pragma once

#include "execute/replay.hpp"
#include "execute/trace.hpp"
#include "report/row_writer.hpp"

namespace overrun {

Record measurement_record(const Measurement& measurement);
Record traced_record(const TracedKernel& kernel);
Record runner_record(const ProbedRunner& probed);

}  // namespace overrun
