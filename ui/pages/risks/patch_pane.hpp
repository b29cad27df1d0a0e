#pragma once

#include "patch/patch.hpp"
#include "shell/job.hpp"
#include "shell/session.hpp"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;
class QTabWidget;

namespace overrun::ui {

/// The patch for all chosen changes, ready to copy or save.
class PatchPane : public QWidget {
  Q_OBJECT

 public:
  explicit PatchPane(QWidget* parent = nullptr);

  /// The diff scrolls to `current`, which may be null.
  void show_patch(SessionPtr session, PatchChoices choices, const Advice* current);

 Q_SIGNALS:
  void remedies_checked(const overrun::Advice* advice, const overrun::Advice& checked);
  /// The checkout or the style is another, and with it perhaps the advice.
  void target_changed();
  void message(const QString& text);

 private:
  void rebuild();
  void show_result();
  void ask_for_checkout();
  void keep(const QString& file);

  QComboBox* style_;
  QPushButton* checkout_button_;
  QCheckBox* keep_output_;
  QTabWidget* tabs_;
  QPlainTextEdit* diff_;
  QPlainTextEdit* commit_;
  QPlainTextEdit* notes_;
  QLabel* summary_;
  QPushButton* copy_;
  QPushButton* save_;
  SessionPtr session_;
  PatchChoices choices_;
  const Advice* current_ = nullptr;

  Patch patch_;
  Job job_;
  Job writer_;
};

}  // namespace overrun::ui
