#pragma once

#include "failures/failure_groups.hpp"
#include "failures/nights.hpp"
#include "report/row_writer.hpp"

namespace overrun {

/// `number` tells the groups of one listing apart.
Record failure_record(const Failure& failure, const FailureGroup& group, int number);
Record nights_record(const BuildNights& row);
Record issue_record(const IssueLink& link);

/// "8 tests in 2 builds", or the names where there is one of each.
std::string group_extent(const FailureGroup& group);
/// All that is known about a group, as labelled paragraphs.
std::vector<std::pair<std::string, std::string>> group_facts(const FailureGroup& group);
std::string group_text(const FailureGroup& group);
/// One character for each night. `nights_legend` explains them.
std::string nights_strip(const BuildNights& row);
inline constexpr std::string_view nights_legend =
    "# results, + some results, o no tests, X broken, . no submission, ? expected but missing";

}  // namespace overrun
