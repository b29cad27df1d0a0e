#pragma once

#include "failures/failure_groups.hpp"
#include "failures/nights.hpp"
#include "report/row_writer.hpp"

namespace overrun {

/// One for each failure, with the number of its group.
std::vector<Record> failure_records(const std::vector<FailureGroup>& groups);
Record nights_record(const BuildNights& row);
Record issue_record(const IssueLink& link);

}  // namespace overrun
