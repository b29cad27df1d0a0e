#pragma once

#include "workspace/findings.hpp"
#include "workspace/sync.hpp"

#include <QStringList>

class QWidget;

namespace overrun::ui {

/// The file dialogs. Tests replace them with answers. An empty answer means "cancelled".
struct Dialogs {
  std::function<QStringList(QWidget*)> result_files;
  std::function<QString(QWidget*, const QString& title)> folder;
  std::function<QString(QWidget*)> patch_file;

  static Dialogs native();
};

/// What the window shows at one moment. Workers and widgets share it; nothing changes it.
struct Session {
  WorkspaceOptions options;
  Findings findings;

  bool is_sample = false;
  std::optional<Path> checkout;  // the sample's
};
using SessionPtr = std::shared_ptr<const Session>;

}  // namespace overrun::ui
