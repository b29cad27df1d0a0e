#pragma once

#include "compare/comparison.hpp"
#include "report/row_writer.hpp"

namespace overrun {

/// `case_name` is empty for a whole test.
Record comparison_record(const std::string& project, const std::string& test,
                         const std::string& case_name, const ComparedTest& row,
                         const Pairing& pairing, const Ratio& overall);
/// "1.31 (1.22 to 1.40)", or "at least 1.22".
std::string ratio_text(const Ratio& ratio);

}  // namespace overrun
