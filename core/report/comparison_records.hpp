#pragma once

#include "compare/comparison.hpp"
#include "report/row_writer.hpp"

namespace overrun {

/// `case_name` is empty for a whole test.
Record comparison_record(const std::string& project, const std::string& test,
                         const std::string& case_name, const ComparedTest& row,
                         const Pairing& pairing, const Ratio& overall);

}  // namespace overrun
