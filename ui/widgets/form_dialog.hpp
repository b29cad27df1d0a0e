#pragma once

#include <QStringList>
#include <functional>
#include "base/text.hpp"

class QWidget;

namespace overrun::ui {

struct Question {
  QString label;
  QStringList suggestions;  // the first is filled in
};

/// Opens a small form, and calls `answered` if the user accepts it.
void ask(QWidget* parent, const QString& title, const std::vector<Question>& questions,
         const std::function<void(const Names&)>& answered);

}  // namespace overrun::ui
