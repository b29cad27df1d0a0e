#pragma once

#include <QStringList>
#include <functional>
#include <string>

class QWidget;

namespace overrun::ui {

/// The file dialogs. Tests replace them with answers. An empty answer means "cancelled".
struct Dialogs {
  std::function<QStringList(QWidget*)> result_files;
  std::function<QString(QWidget*, const QString& title)> folder;
  std::function<QString(QWidget*, const QString& title)> existing_file;
  std::function<QString(QWidget*, const QString& suggested_name)> new_file;
};

Dialogs& dialogs();
/// Asks where, and writes the bytes there.
void save_as(QWidget* parent, const QString& suggested_name, const std::string& bytes);

}  // namespace overrun::ui
