#pragma once

#include "model/run.hpp"

namespace overrun {

/// Its framework is `none` if nothing in the output is Teuchos's.
CaseLog read_teuchos_log(std::string_view output);

}  // namespace overrun
