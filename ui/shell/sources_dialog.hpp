#pragma once

#include "shell/job.hpp"
#include "workspace/sync.hpp"

#include <QDialog>

class QFormLayout;
class QLabel;
class QLineEdit;
class QListWidget;

namespace overrun::ui {

/// Lists, adds, edits and removes the saved sources.
class SourcesDialog : public QDialog {
  Q_OBJECT

 public:
  SourcesDialog(WorkspaceOptions options, QWidget* parent);

 private:
  QLineEdit* add_field(const char* name, const QString& label, const QString& hint);
  /// Makes a change off the UI thread, then lists the sources and selects one.
  void change(const std::function<void(Workspace&)>& edit, const std::string& select);
  const Source* current() const;
  void save();

  WorkspaceOptions options_;
  std::vector<Source> sources_;
  QListWidget* list_;
  QFormLayout* form_;
  std::vector<std::pair<QLineEdit*, std::string Source::*>> fields_;
  QLineEdit* token_;
  QLabel* problem_;
  Job job_{this};
};

}  // namespace overrun::ui
