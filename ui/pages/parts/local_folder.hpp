#pragma once

#include "shell/session.hpp"

class QWidget;

// Where the user's own tests are run. Both settings outlast a restart.
namespace overrun::ui {

/// The project's build folder; empty until one is chosen.
QString build_folder_of(const Session& session);

/// Asks for one. False if the user cancels.
bool choose_build_folder(QWidget* parent, const Session& session);

QString saved_launcher();
void save_launcher(const QString& launcher);

}  // namespace overrun::ui
