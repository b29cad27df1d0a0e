#include "pages/parts/local_folder.hpp"

#include "widgets/dialogs.hpp"

#include <QSettings>

namespace overrun::ui {

QString build_folder_of(const Session& session) {
  return QSettings().value(session.scope + "build_folder").toString();
}

bool choose_build_folder(QWidget* parent, const Session& session) {
  const auto scope = session.scope;  // results may arrive while the dialog is open
  const auto folder = dialogs().folder(parent, QObject::tr("Choose your build folder"));
  if (!folder.isEmpty()) QSettings().setValue(scope + "build_folder", folder);
  return !folder.isEmpty();
}

QString saved_launcher() {
  return QSettings().value("launcher").toString();
}

void save_launcher(const QString& launcher) {
  QSettings().setValue("launcher", launcher);
}

}  // namespace overrun::ui
