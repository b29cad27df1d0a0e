#include "shell/project_form.hpp"

#include "widgets/dialogs.hpp"
#include "widgets/form_dialog.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

#include <QFormLayout>
#include <QLineEdit>
#include <QRegularExpressionValidator>

namespace overrun::ui {

ProjectForm::ProjectForm(const std::optional<ProjectSettings>& known)
    : name_(new QLineEdit(this)),
      origin_(new QWidget(this)),
      build_(new QLineEdit(this)),
      night_(new QLineEdit(this)),
      limit_(new QLineEdit(this)),
      checkout_(new QLineEdit(this)),
      repository_(new QLineEdit(this)) {
  name_->setObjectName("project_name");
  name_->setPlaceholderText(tr("As the server names it"));
  limit_->setObjectName("project_limit");
  limit_->setValidator(
      new QRegularExpressionValidator(QRegularExpression("[1-9][0-9]{0,5}"), this));
  limit_->setPlaceholderText(
      tr("In seconds; else each test's own is found from its timeouts and logs"));
  build_->setObjectName("log_build");
  build_->setPlaceholderText(tr("Their build, such as gcc-debug"));
  night_->setObjectName("log_night");
  night_->setAccessibleName(tr("The night of plain logs"));
  night_->setPlaceholderText(tr("Their night, as YYYY-MM-DD"));
  fill(origin_, row({{build_, 1}, {night_, 1}}));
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
  if (!known) layout->addRow(label_for(tr("Pla&in logs"), build_), origin_);
  origin_->setVisible(!known);
  name_->setVisible(!known);
  repository_->setVisible(known.has_value());
  if (known) {
    layout->addRow(label_for(tr("&Repository"), repository_), repository_);
    style_ = known->target.style;
    if (known->limit) limit_->setText(QString::number(*known->limit));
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
  project.build = text_of(build_);
  project.night = text_of(night_);
  if (limit_->hasAcceptableInput()) project.settings.limit = limit_->text().toDouble();
  if (!text_of(checkout_).empty()) project.settings.target.source = text_of(checkout_);
  return project;
}

void ProjectForm::clear() {
  for (auto* field : findChildren<QLineEdit*>()) field->clear();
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
