#pragma once

#include "failures/failure_grid.hpp"
#include "widgets/cell.hpp"

namespace overrun::ui {

Cell state_cell(const Failure& failure);
/// The test's name, or how many there are.
QString group_title(const FailureGroup& group);
Cell failure_tile(const FailureNights::Night& night);

}  // namespace overrun::ui
