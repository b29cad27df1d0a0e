#pragma once

#include <QDialog>
#include "shell/job.hpp"
#include "shell/session.hpp"

namespace overrun::ui {

/// Edits the policy file beside the defaults. Text with an error is not saved.
class PolicyDialog : public QDialog {
  Q_OBJECT
 public:
  PolicyDialog(const Path& file, QWidget* parent);
};

}  // namespace overrun::ui
