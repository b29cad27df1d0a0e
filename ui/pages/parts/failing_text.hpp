#pragma once

#include "report/news.hpp"

#include <QString>

namespace overrun::ui {

/// "9 tests fail, and 2 more failed lately". Empty if there are none.
QString failing_text(const FailingTests& tests);

}  // namespace overrun::ui
