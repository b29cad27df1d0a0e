#pragma once

#include <QString>

namespace overrun::ui {

/// `light`, `dark`, or anything else for the system's colours. The choice returns on restart.
void choose_theme(const QString& name);
QString chosen_theme();

}  // namespace overrun::ui
