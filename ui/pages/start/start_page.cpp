#include "pages/start/start_page.hpp"

#include "widgets/dialogs.hpp"
#include "widgets/widgets.hpp"

#include <QHideEvent>
#include <QLayout>
#include <QLineEdit>

namespace overrun::ui {

StartPage::StartPage(const Context& context)
    : Page(PageId::start, context), address_(new QLineEdit), form_(new ProjectForm(std::nullopt)) {
  auto* title = title_label("start_title");
  title->setText(tr("Where are your test results?"));
  address_->setObjectName("address");
  address_->setAccessibleName(tr("Address of a CDash, Jenkins, GitHub or GitLab page"));
  address_->setPlaceholderText(tr("Paste an address of CDash, Jenkins, GitHub or GitLab"));
  auto* fetch_button = styled("primary", button("start_sync", tr("Get results"), this, [this] {
                                if (address_->text().trimmed().isEmpty())
                                  return address_->setFocus();
                                context_.loader.add_address(address_->text(), project());
                              }));
  connect(address_, &QLineEdit::returnPressed, fetch_button, &QPushButton::click);
  auto* files = button("start_files", tr("&Open files…"), this, [this] {
    context_.loader.import_paths(dialogs().result_files(this), project());
  });
  auto* folder = button("start_folder", tr("Open a &build folder…"), this, [this] {
    if (const auto path = dialogs().folder(this, tr("Open a folder of test results"));
        !path.isEmpty())
      context_.loader.import_paths({path}, project());
  });
  auto* sample = link_button("start_sample", tr("&Try the sample"), this,
                             [this] { context_.navigator.go({}, {.is_sample = true}); });

  auto* source =
      card({{heading(tr("From a dashboard")), 0},
            {row({{address_, 1}, {fetch_button, 0}}), 0},
            {heading(tr("Or from files")), 0},
            {row({{files, 0},
                  {folder, 0},
                  {muted_label("", tr("Test.xml, ctest logs, JUnit. Or drop them here.")), 1}}),
             0}});
  auto* about = card({{row({{heading(tr("About the project")), 0},
                            {muted_label("", tr("All optional; you can set these later.")), 1}}),
                       0},
                      {form_, 0}});
  for (auto* panel : {source, about}) {
    panel->layout()->setSpacing(3 * gap);
    panel->layout()->setContentsMargins(5 * gap, 4 * gap, 5 * gap, 5 * gap);
  }
  auto* content = column(
      {{nullptr, 1},
       {title, 0},
       {source, 0},
       {about, 0},
       {row({{sample, 0}, {muted_label("", tr("Trilinos in 2018, and four other failures.")), 1}}),
        0},
       {nullptr, 2}},
      3 * gap);
  content->setMaximumWidth(100 * fontMetrics().horizontalAdvance('0'));
  set_content(row({{nullptr, 1}, {content, 100}, {nullptr, 1}}), address_);
}

void StartPage::suggest_address(const QString& address) {
  address_->setText(address);
}

void StartPage::hideEvent(QHideEvent* event) {
  if (event->spontaneous()) return;  // the window is only minimised
  address_->clear();
  form_->clear();
}

}  // namespace overrun::ui
