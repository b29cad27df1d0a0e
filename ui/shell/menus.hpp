#pragma once

#include "shell/page.hpp"

class QMainWindow;

namespace overrun::ui {

/// The menu bar. It has every command of the window that is not part of a page.
class Menus : public QObject {
  Q_OBJECT

 public:
  Menus(QMainWindow* window, const Context& context);

  const QList<QAction*>& settings() const { return settings_; }
  QAction* help() const { return help_; }

 private:
  using FileWork = std::function<QString(Workspace&, const Filter&, const Path&)>;

  void add_file_menu();
  void add_exchange_menu(QMenu* menu);
  /// With no suggested name, the file must exist.
  void add_file_action(QMenu* menu, const char* name, const QString& text, const QString& suggested,
                       const FileWork& work);
  void add_go_menu();
  void add_settings_menu();
  void add_help_menu();
  void edit_policy();

  QMainWindow* window_;
  Context context_;
  QList<QAction*> settings_;
  QList<QAction*> for_a_project_;
  QAction* help_ = nullptr;
};

}  // namespace overrun::ui
