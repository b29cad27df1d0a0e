#pragma once

#include "advice/advice.hpp"
#include "failures/failure_groups.hpp"
#include "report/row_writer.hpp"

// One line for each finding, where a terminal has no room for the whole of it.
namespace overrun {

inline constexpr std::string_view advice_summary_columns =
    "level! test build advice next_run? limit? cause?";
Record advice_summary(const Advice& advice);
/// Counts them by level, and explains the mark for unverified advice if any has it.
std::string advice_headline(const std::vector<Advice>& advice);

inline constexpr std::string_view group_summary_columns =
    "state since signature test build? issue? project?";
Record group_summary(const FailureGroup& group);

}  // namespace overrun
