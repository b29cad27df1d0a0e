#pragma once

#include "shell/loader.hpp"

#include <QWidget>

class QLineEdit;

namespace overrun::ui {

/// What Overrun cannot learn from a project's results.
class ProjectForm : public QWidget {
  Q_OBJECT

 public:
  /// A new project is also asked for its name, and a known one for its repository.
  explicit ProjectForm(const std::optional<ProjectSettings>& known);

  NewProject answers() const;
  void clear();

 private:
  std::string style_;
  QLineEdit* name_;
  QWidget* origin_;
  QLineEdit* build_;
  QLineEdit* night_;
  QLineEdit* limit_;
  QLineEdit* checkout_;
  QLineEdit* repository_;
};

/// For the project on show.
void edit_project_settings(QWidget* parent, Loader& loader);
void choose_checkout(QWidget* parent, Loader& loader);
/// Opens the commit's page, or asks where the repository is.
void open_commit(QWidget* parent, Loader& loader, const std::string& id);

}  // namespace overrun::ui
