#pragma once

#include "advice/setup_gaps.hpp"
#include "base/files.hpp"
#include "report/row_writer.hpp"

namespace overrun {

/// One point of `overrun check`.
struct SetupPoint {
  std::string project;  // empty if it holds for all
  std::string_view topic;
  std::string finding;
  std::string cure;  // empty if all is well
};

std::vector<SetupPoint> setup_points(const SetupGaps& gaps);
SetupPoint checkout_point(const std::optional<Path>& checkout);

Record setup_record(const SetupPoint& point);
/// Those to improve, with their cures, and then the topics that are in order.
std::string setup_text(const std::vector<SetupPoint>& points);

}  // namespace overrun
