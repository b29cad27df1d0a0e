#include "widgets/dialogs.hpp"
#include <QFileDialog>
#include <QMessageBox>
#include "base/error.hpp"
#include "base/files.hpp"
#include "widgets/words.hpp"

namespace overrun::ui {

Dialogs& dialogs() {
  static Dialogs current{[](QWidget* parent) {
                           return QFileDialog::getOpenFileNames(parent,
                                                                QObject::tr("Open test results"));
                         },
                         [](QWidget* parent, const QString& title) {
                           return QFileDialog::getExistingDirectory(parent, title);
                         },
                         [](QWidget* parent, const QString& title) {
                           return QFileDialog::getOpenFileName(parent, title);
                         },
                         [](QWidget* parent, const QString& name) {
                           return QFileDialog::getSaveFileName(parent, QObject::tr("Save"), name);
                         }};
  return current;
}

void save_as(QWidget* parent, const QString& suggested_name, const std::string& bytes) {
  try {
    if (const auto file = dialogs().new_file(parent, suggested_name); !file.isEmpty())
      write_file(file.toStdString(), bytes);
  } catch (const Error& error) {
    QMessageBox::warning(parent, QObject::tr("Not saved"), tooltip(qt(error.what())));
  }
}

}  // namespace overrun::ui
