#include "shell/policy_dialog.hpp"
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include "formats/policy_file.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

namespace overrun::ui {

PolicyDialog::PolicyDialog(const Path& file, QWidget* parent) : QDialog(parent) {
  setObjectName("policy_dialog");
  setWindowTitle(tr("Policy: %1").arg(qt(file.string())));
  setAttribute(Qt::WA_DeleteOnClose);
  resize(1150, 600);
  auto* own = text_box("policy_text", tr("Your policy"), this);
  auto* defaults = text_box("policy_defaults", tr("The defaults"), this);
  auto* problem = plain_label("policy_problem", this);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel, this);
  buttons->button(QDialogButtonBox::Save)->setObjectName("save_policy");
  buttons->button(QDialogButtonBox::Save)->setShortcut(QKeySequence::Save);
  own->setReadOnly(false);
  own->setPlaceholderText(tr("Only the keys that you change."));
  defaults->setPlainText(qt(default_policy_text()));
  for (auto* text : {own, defaults}) {
    text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    text->setLineWrapMode(QPlainTextEdit::NoWrap);
  }
  const auto attempt = [problem](const auto& work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      problem->setText(error.what());
      return false;
    }
  };
  // A file that could not be read must not be replaced by an empty text.
  buttons->button(QDialogButtonBox::Save)->setEnabled(attempt([&] {
    own->setPlainText(qt(read_policy_text(file)));
  }));
  fill(this,
       column({{row({{column({{label_for(tr("&Your policy"), own), 0}, {own, 1}}), 2},
                     {column({{label_for(tr("The &defaults"), defaults), 0}, {defaults, 1}}), 3}}),
                1},
               {row({{problem, 1}, {buttons, 0}}), 0}}));
  layout()->setContentsMargins(8, 8, 8, 8);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(buttons, &QDialogButtonBox::accepted, this, [=, this] {
    if (attempt([&] { write_policy_text(file, own->toPlainText().toStdString()); })) accept();
  });
}

}  // namespace overrun::ui
