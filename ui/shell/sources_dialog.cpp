#include "shell/sources_dialog.hpp"
#include "widgets/widgets.hpp"

#include "shell/keychain.hpp"
#include "widgets/words.hpp"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace overrun::ui {

SourcesDialog::SourcesDialog(WorkspaceOptions options, QWidget* parent)
    : QDialog(parent),
      options_(std::move(options)),
      list_(new QListWidget(this)),
      form_(new QFormLayout),
      problem_(plain_label("source_problem", this)) {
  setObjectName("sources_dialog");
  setWindowTitle(tr("Sources"));
  resize(760, 320);
  list_->setObjectName("source_list");
  fields_ = {
      {add_field("source_name", tr("&Name"), ""), &Source::name},
      {add_field("source_url", tr("&Address"), tr("A page of CDash, Jenkins, GitHub or GitLab")),
       &Source::url},
      {add_field("source_project", tr("&Project"), tr("As the server names it")), &Source::project},
      {add_field("source_build", tr("&Build name"), tr("Jenkins only, such as {job}-{ARCH}")),
       &Source::build_template},
      {add_field("source_ca", tr("CA &file"), tr("The system's certificates")), &Source::ca_file}};
  token_ =
      add_field("source_token", tr("&Token"), tr("Kept in the keychain; user:token for Jenkins"));
  token_->setEchoMode(QLineEdit::Password);
  form_->addRow(problem_);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close, this);
  const auto button = [&](const char* name, const QString& text, const std::function<void()>& act) {
    auto* made = buttons->addButton(text, QDialogButtonBox::ActionRole);
    made->setObjectName(name);
    connect(made, &QPushButton::clicked, this, act);
    return made;
  };
  button("source_new", tr("Ne&w"), [this] { list_->setCurrentRow(-1); });
  button("source_remove", tr("&Remove"), [this] {
    if (const auto* source = current())
      change([name = source->name](Workspace& workspace) { forget_source(workspace, name); }, "");
  });
  button("source_forget_token", tr("Forget token"), [this] {
    if (const auto* source = current())
      keychain::write(this, qt(host_of(source->url)), "", [this](const QString& why) {
        problem_->setText(why.isEmpty() ? tr("The token is forgotten.") : why);
      });
  });
  button("source_save", tr("&Save"), [this] { save(); })->setDefault(true);
  auto* columns = new QHBoxLayout;
  columns->addWidget(list_, 1);
  columns->addLayout(form_, 3);
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(columns);
  layout->addWidget(buttons);

  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(&job_, &Job::failed, problem_, &QLabel::setText);
  connect(list_, &QListWidget::currentRowChanged, this, [this] {
    for (const auto& [field, member] : fields_)
      field->setText(current() != nullptr ? qt(current()->*member) : "");
    token_->clear();
  });
  change([](Workspace&) {}, "");
}

QLineEdit* SourcesDialog::add_field(const char* name, const QString& label, const QString& hint) {
  auto* field = new QLineEdit(this);
  field->setObjectName(name);
  field->setPlaceholderText(hint);
  form_->addRow(label, field);
  return field;
}

const Source* SourcesDialog::current() const {
  const int row = list_->currentRow();
  return row >= 0 && row < std::ssize(sources_) ? &sources_[static_cast<std::size_t>(row)]
                                                : nullptr;
}

void SourcesDialog::change(const std::function<void(Workspace&)>& edit, const std::string& select) {
  problem_->clear();
  job_.start(
      [options = options_, edit](const Observer&) {
        Workspace workspace(options);
        edit(workspace);
        return saved_sources(workspace);
      },
      [this, select](std::vector<Source> sources) {
        list_->clear();
        sources_ = std::move(sources);
        for (const auto& source : sources_) list_->addItem(qt(source.name));
        const auto row = std::ranges::find(sources_, select, &Source::name) - sources_.begin();
        list_->setCurrentRow(row < std::ssize(sources_) ? static_cast<int>(row) : 0);
      });
}

void SourcesDialog::save() {
  Source source;
  for (const auto& [field, member] : fields_)
    source.*member = field->text().trimmed().toStdString();
  try {
    const auto host = qt(host_of(source.url));
    if (!token_->text().isEmpty())
      keychain::write(this, host, token_->text(), [this](const QString& problem) {
        problem_->setText(problem_->text() + problem);
      });
  } catch (const Error& error) {
    return problem_->setText(error.what());
  }
  change([source, replaces = current() != nullptr ? current()->name : ""](
             Workspace& workspace) { save_source(workspace, source, replaces); },
         source.name);
}

}  // namespace overrun::ui
