#include "widgets/form_dialog.hpp"

#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QTextBrowser>

namespace overrun::ui {

QDialog* open_dialog(QWidget* parent, const QString& title, QWidget* content,
                     const std::function<void()>& accepted) {
  auto* dialog = new QDialog(parent);
  dialog->setObjectName("form");
  dialog->setWindowTitle(title);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setMinimumWidth(140 * gap);
  auto* buttons = new QDialogButtonBox(accepted ? QDialogButtonBox::Ok | QDialogButtonBox::Cancel
                                                : QDialogButtonBox::Close);
  if (accepted) styled("primary", buttons->button(QDialogButtonBox::Ok));
  fill(dialog, column({{content, 1}, {buttons, 0}}, 3 * gap), {4 * gap, 4 * gap, 4 * gap, 4 * gap});
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  if (accepted) QObject::connect(dialog, &QDialog::accepted, parent, accepted);
  dialog->open();
  if (accepted) buttons->button(QDialogButtonBox::Ok)->setDefault(true);
  return dialog;
}

void ask(QWidget* parent, const QString& title, const std::vector<Question>& questions,
         const std::function<void(const Names&)>& answered) {
  auto* form = new QWidget;
  auto* layout = new QFormLayout(form);
  layout->setContentsMargins({});
  std::vector<QComboBox*> fields;
  for (const auto& question : questions) {
    auto* field = fields.emplace_back(new QComboBox);
    field->setEditable(true);
    field->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    field->addItems(question.suggestions);
    layout->addRow(label_for(question.label, field), field);
  }
  open_dialog(parent, title, form, [fields, answered] {
    Names answers;
    for (const auto* field : fields)
      answers.push_back(field->currentText().trimmed().toStdString());
    answered(answers);
  });
  fields.front()->setFocus();
}

void explain(QWidget* parent, const QString& title, const std::vector<Section>& sections) {
  QString html;
  for (const auto& section : sections) {
    if (section.text.isEmpty() && section.links.empty()) continue;
    html += "<p style='white-space:pre-wrap'><b>" + section.heading.toHtmlEscaped() + "</b>";
    if (!section.text.isEmpty())
      html += (section.heading.isEmpty() ? "" : "<br>") + section.text.toHtmlEscaped();
    for (const auto& link : section.links)
      html += QString("<br><a href=\"%1\">%1</a>").arg(qt(link).toHtmlEscaped());
    html += "</p>";
  }
  auto* text = new QTextBrowser;
  text->setObjectName("explanation");
  text->setAccessibleName(title);
  text->setOpenLinks(false);
  text->document()->setDocumentMargin(3 * gap);
  text->setHtml(html);
  QObject::connect(text, &QTextBrowser::anchorClicked, text,
                   [](const QUrl& url) { open_address(url.toEncoded().toStdString()); });
  open_dialog(parent, title, text)->resize(180 * gap, 125 * gap);
}

}  // namespace overrun::ui
