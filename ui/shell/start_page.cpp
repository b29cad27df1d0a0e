#include "shell/start_page.hpp"
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include "widgets/look.hpp"
#include "widgets/widgets.hpp"

namespace overrun::ui {

StartPage::StartPage(QWidget* parent) : QWidget(parent) {
  setObjectName("start");
  auto* title = heading("empty", this);
  title->setText("Nothing is loaded yet. Where are your test results?");
  auto* address = new QLineEdit(this);
  address->setObjectName("start_address");
  address->setAccessibleName("Address of a CDash or Jenkins page");
  address->setPlaceholderText("Paste the address of any CDash or Jenkins page");
  auto* sync = button("start_sync", "&Sync", this,
                      [this, address] { Q_EMIT address_given(address->text()); });
  connect(address, &QLineEdit::returnPressed, sync, &QPushButton::click);
  const auto option = [this](QPushButton* choice, const QString& text) {
    auto* label = plain_label("", this);
    label->setText(text);
    choice->setMinimumWidth(18 * fontMetrics().horizontalAdvance('0'));
    return row({{choice, 0}, {label, 1}});
  };
  auto* content = column(
      {{nullptr, 2},
       {title, 0},
       {row({{address, 1}, {sync, 0}}), 0},
       {option(button("start_files", "&Open files…", this, [this] { Q_EMIT files_wanted(); }),
               "Test.xml, ctest logs, JUnit or gtest files. Or drop a build folder here."),
        0},
       {option(button("start_sample", "&Try the sample", this, [this] { Q_EMIT sample_wanted(); }),
               "Trilinos in 2018, and four other failures."),
        0},
       {nullptr, 3}});
  content->layout()->setSpacing(14);
  content->setMaximumWidth(720);
  fill(this, row({{nullptr, 1}, {content, 4}, {nullptr, 1}}));
  setFocusProxy(address);
}

}  // namespace overrun::ui
