#include "common/session.hpp"

#include <QFileDialog>

namespace overrun::ui {

Dialogs Dialogs::native() {
  return {
      [](QWidget* parent) { return QFileDialog::getOpenFileNames(parent, "Open test results"); },
      [](QWidget* parent, const QString& title) {
        return QFileDialog::getExistingDirectory(parent, title);
      },
      [](QWidget* parent) {
        return QFileDialog::getSaveFileName(parent, "Save the patch", "overrun.patch",
                                            "Patches (*.patch *.diff);;All files (*)");
      }};
}

}  // namespace overrun::ui
