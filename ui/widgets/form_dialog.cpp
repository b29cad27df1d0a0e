#include "widgets/form_dialog.hpp"
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include "widgets/widgets.hpp"

namespace overrun::ui {

void ask(QWidget* parent, const QString& title, const std::vector<Question>& questions,
         const std::function<void(const Names&)>& answered) {
  auto* dialog = new QDialog(parent);
  dialog->setObjectName("form");
  dialog->setWindowTitle(title);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setMinimumWidth(560);
  auto* layout = new QFormLayout(dialog);
  std::vector<QComboBox*> fields;
  for (const auto& question : questions) {
    auto* field = fields.emplace_back(new QComboBox(dialog));
    field->setEditable(true);
    field->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    field->addItems(question.suggestions);
    layout->addRow(label_for(question.label, field), field);
  }
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel, dialog);
  layout->addRow(buttons);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(dialog, &QDialog::accepted, parent, [fields, answered] {
    Names answers;
    for (const auto* field : fields)
      answers.push_back(field->currentText().trimmed().toStdString());
    answered(answers);
  });
  dialog->open();
}

}  // namespace overrun::ui
