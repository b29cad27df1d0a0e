#include "shell/project_form.hpp"

#include "widgets/dialogs.hpp"
#include "widgets/form_dialog.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

namespace overrun::ui {

ProjectForm::ProjectForm(const std::optional<ProjectSettings>& known)
    : name_(new QLineEdit(this)),
      limit_(new QSpinBox(this)),
      checkout_(new QLineEdit(this)),
      repository_(new QLineEdit(this)) {
  constexpr int seconds_a_day = 86'400;
  name_->setObjectName("project_name");
  name_->setPlaceholderText(tr("As the server names it"));
  limit_->setObjectName("project_limit");
  limit_->setRange(0, seconds_a_day);
  limit_->setSuffix(tr(" s"));
  limit_->setSpecialValueText(tr("Find each test's own from its timeouts and logs"));
  limit_->setButtonSymbols(QAbstractSpinBox::NoButtons);
  checkout_->setObjectName("project_checkout");
  checkout_->setPlaceholderText(tr("The source folder, for writing patches"));
  repository_->setObjectName("project_repository");
  repository_->setAccessibleName(tr("Repository"));
  repository_->setPlaceholderText(
      tr("Its web page, for links to commits; else the checkout's origin"));
  auto* browse = button("browse_checkout", tr("Choose…"), this, [this] {
    if (const auto folder = dialogs().folder(this, tr("Choose the project's checkout"));
        !folder.isEmpty())
      checkout_->setText(folder);
  });

  auto* layout = new QFormLayout(this);
  layout->setContentsMargins({});
  if (!known) layout->addRow(label_for(tr("&Project"), name_), name_);
  layout->addRow(label_for(tr("Time &limit"), limit_), limit_);
  layout->addRow(label_for(tr("&Checkout"), checkout_), row({{checkout_, 1}, {browse, 0}}));
  name_->setVisible(!known);
  repository_->setVisible(known.has_value());
  if (known) {
    layout->addRow(label_for(tr("&Repository"), repository_), repository_);
    style_ = known->target.style;
    limit_->setValue(static_cast<int>(known->limit.value_or(0)));
    checkout_->setText(qt(known->target.source.value_or("").string()));
    repository_->setText(qt(known->repository));
  }
  // A form would set its labels at the top of these tall fields.
  for (auto* label : findChildren<QLabel*>())
    label->setMinimumHeight(label->buddy()->sizeHint().height());
  order_tabs(this);
}

NewProject ProjectForm::answers() const {
  const auto text_of = [](const QLineEdit* field) { return field->text().trimmed().toStdString(); };
  NewProject project{text_of(name_), {.target = {style_}, .repository = text_of(repository_)}};
  if (limit_->value() > 0) project.settings.limit = limit_->value();
  if (!text_of(checkout_).empty()) project.settings.target.source = text_of(checkout_);
  return project;
}

void ProjectForm::clear() {
  name_->clear();
  limit_->setValue(0);
  checkout_->clear();
}

void edit_project_settings(QWidget* parent, Loader& loader) {
  const auto session = loader.session();
  if (!session || session->is_empty()) return;
  auto* form = new ProjectForm(session->settings);
  open_dialog(parent, QObject::tr("Settings of %1").arg(qt(session->view.project)), form,
              [form, &loader, scope = session->scope] {
                form->answers().settings.save(scope);
                loader.refresh();
              });
}

void choose_checkout(QWidget* parent, Loader& loader) {
  const auto folder = dialogs().folder(parent, QObject::tr("Choose the project's checkout"));
  if (folder.isEmpty()) return;
  auto settings = loader.session()->settings;
  settings.target.source = folder.toStdString();
  loader.save_settings(settings);
}

void open_commit(QWidget* parent, Loader& loader, const std::string& id) {
  if (const auto address = loader.session()->commit_address(id); !address.empty())
    return open_address(address);
  ask(parent, QObject::tr("Where is the repository?"), {{QObject::tr("Its &web page")}},
      [&loader](const Names& answers) {
        auto settings = loader.session()->settings;
        settings.repository = answers[0];
        loader.save_settings(settings);
        Q_EMIT loader.message(QObject::tr("Commits now link to that repository."));
      });
}

}  // namespace overrun::ui
