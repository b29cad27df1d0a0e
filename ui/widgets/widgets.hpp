// Small builders that keep the pages' layouts short.
#pragma once

#include "widgets/labels.hpp"

#include <QAction>
#include <QPushButton>
#include <QSplitter>

#include <functional>

class QMenu;
class QPlainTextEdit;

namespace overrun::ui {

using Act = std::function<void()>;

/// An entry of the widget's context menu. Its keys work while the focus is in the widget.
QAction* add_action(QWidget* widget, const char* name, const QString& text,
                    const QKeySequence& keys, const Act& act);

QPushButton* button(const char* name, const QString& text, QWidget* owner, const Act& act);
/// `kind` is one of those in theme.qss, such as `primary` or `link`.
QPushButton* styled(const char* kind, QPushButton* plain);
QPushButton* link_button(const char* name, const QString& text, QWidget* owner, const Act& act);
QPushButton* icon_button(const char* name, const QString& icon_name, const QString& meaning,
                         QWidget* owner, const Act& act);
/// `fill_menu` is called each time before the menu opens.
QPushButton* menu_button(const char* name, const QString& text,
                         const std::function<void(QMenu*)>& fill_menu);

/// Read-only text that scrolls.
QPlainTextEdit* text_box(const char* name, const QString& accessible_name,
                         QWidget* parent = nullptr);
void copy_text(const QString& text);
/// Opens http and https alone, as addresses come from outside.
void open_address(std::string_view address);

/// Each with its share of the room. A null one is empty room.
using Parts = std::initializer_list<std::pair<QWidget*, int>>;
QWidget* row(Parts parts, int spacing = 2 * gap);
QWidget* column(Parts parts, int spacing = 2 * gap);
/// A column on a white panel.
QFrame* card(Parts parts);
/// Its sizes return on restart, under its name.
QSplitter* splitter(const char* name, Qt::Orientation orientation, Parts parts);
/// Makes `content` all that `widget` shows.
void fill(QWidget* widget, QWidget* content, const QMargins& margins = {});
/// Makes Tab go through the widget's controls as they are laid out, not as they were made.
void order_tabs(QWidget* widget);

}  // namespace overrun::ui
