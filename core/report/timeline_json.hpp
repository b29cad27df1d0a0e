#pragma once

#include "execute/timeline.hpp"

namespace overrun {

/// In the Trace Event Format, which Perfetto opens.
std::string timeline_json(const std::vector<Timeline>& timelines);

}  // namespace overrun
