// Small dialogs. None blocks; each deletes itself when it is closed.
#pragma once

#include "base/text.hpp"

#include <QStringList>

#include <functional>

class QDialog;
class QWidget;

namespace overrun::ui {

/// With OK and Cancel, or with Close alone if there is no `accepted`.
QDialog* open_dialog(QWidget* parent, const QString& title, QWidget* content,
                     const std::function<void()>& accepted = nullptr);

struct Question {
  QString label;
  QStringList suggestions;  // the first is filled in
};
void ask(QWidget* parent, const QString& title, const std::vector<Question>& questions,
         const std::function<void(const Names&)>& answered);

/// Plain text under a heading, with links to the web.
struct Section {
  QString heading;
  QString text;
  Names links;
};
void explain(QWidget* parent, const QString& title, const std::vector<Section>& sections);

}  // namespace overrun::ui
