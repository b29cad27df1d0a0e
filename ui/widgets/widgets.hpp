#pragma once

#include <QAction>
#include <QBoxLayout>
#include <QSplitter>
#include <functional>

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace overrun::ui {

// Small builders that keep the pages' layouts short.

/// An entry of the widget's context menu. Its keys work while the focus is in the widget.
QAction* add_action(QWidget* widget, const char* name, const QString& text,
                    const QKeySequence& keys, const std::function<void()>& act);
QPushButton* button(const char* name, const QString& text, QWidget* parent,
                    const std::function<void()>& act);
/// A wrapping, selectable label that never reads its text as markup.
QLabel* plain_label(const char* name, QWidget* parent);
/// Read-only text that scrolls.
QPlainTextEdit* text_box(const char* name, const QString& accessible_name, QWidget* parent);
QLabel* heading(const char* name, QWidget* parent);
/// A label whose mnemonic leads to `field`, and which names it for a screen reader.
QLabel* label_for(const QString& text, QWidget* field);

using Parts = std::initializer_list<std::pair<QWidget*, int>>;  // each with its share of the room
/// Its sizes return on restart, under its name.
QSplitter* splitter(const char* name, Qt::Orientation orientation, Parts parts);
QWidget* row(Parts parts);
QWidget* column(Parts parts);
/// Makes `content` all that `widget` shows.
void fill(QWidget* widget, QWidget* content, int margin = 0);

}  // namespace overrun::ui
