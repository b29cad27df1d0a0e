#pragma once

#include "execute/replay.hpp"
#include "execute/trace.hpp"
#include "report/row_writer.hpp"

namespace overrun {

Record measurement_record(const Measurement& measurement);
Record traced_record(const TracedKernel& kernel);
Record runner_record(const Runner& runner, const RunnerInfo& info, const std::string& problem);
/// "1.03 ms".
std::string fine_seconds_text(double seconds);
/// With its interval.
std::string time_text(const Measurement& measurement);

}  // namespace overrun
