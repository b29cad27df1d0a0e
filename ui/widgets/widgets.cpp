#include "widgets/widgets.hpp"

#include "report/document.hpp"

#include <QActionGroup>
#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QDesktopServices>
#include <QMenu>
#include <QPlainTextEdit>
#include <QSettings>
#include <QUrl>

namespace overrun::ui {
namespace {

void arrange(QWidget* widget, QBoxLayout::Direction direction, Parts parts, int spacing) {
  auto* layout = new QBoxLayout(direction, widget);
  layout->setContentsMargins({});
  layout->setSpacing(spacing);
  for (const auto& [part, share] : parts) {
    if (part == nullptr) {
      layout->addStretch(share);
    } else {
      layout->addWidget(part, share);
    }
  }
}

void collect_tab_stops(QWidget* widget, QWidgetList& stops) {
  if (const auto* panes = qobject_cast<QSplitter*>(widget)) {
    for (int i = 0; i < panes->count(); ++i) collect_tab_stops(panes->widget(i), stops);
  } else if ((widget->focusPolicy() & Qt::TabFocus) != 0) {
    stops.append(widget);
  } else if (const auto* layout = widget->layout()) {
    for (int i = 0; i < layout->count(); ++i) {
      if (auto* part = layout->itemAt(i)->widget()) collect_tab_stops(part, stops);
    }
  }
}

}  // namespace

QAction* add_action(QWidget* widget, const char* name, const QString& text,
                    const QKeySequence& keys, const Act& act) {
  auto* action = widget->addAction(text, keys, widget, act);
  action->setObjectName(name);
  action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
  widget->setContextMenuPolicy(Qt::ActionsContextMenu);
  return action;
}

QPushButton* button(const char* name, const QString& text, QWidget* owner, const Act& act) {
  auto* result = new QPushButton(text, owner);
  result->setObjectName(name);
  result->setFocusPolicy(Qt::TabFocus);  // a click leaves the keys with the table
  result->setAutoDefault(true);          // so Return presses it too
  QObject::connect(result, &QPushButton::clicked, owner, act);
  return result;
}

QPushButton* styled(const char* kind, QPushButton* plain) {
  plain->setProperty("kind", kind);
  return plain;
}

QPushButton* link_button(const char* name, const QString& text, QWidget* owner, const Act& act) {
  auto* link = styled("link", button(name, text, owner, act));
  link->setCursor(Qt::PointingHandCursor);
  link->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  return link;
}

QPushButton* icon_button(const char* name, const QString& icon_name, const QString& meaning,
                         QWidget* owner, const Act& act) {
  auto* result = styled("quiet", button(name, "", owner, act));
  result->setIcon(icon(icon_name));
  result->setToolTip(meaning);
  result->setAccessibleName(meaning);
  return result;
}

QPushButton* menu_button(const char* name, const QString& text,
                         const std::function<void(QMenu*)>& fill_menu) {
  auto* result = new QPushButton(text);
  result->setObjectName(name);
  result->setProperty("has_menu", true);
  result->setFocusPolicy(Qt::TabFocus);
  auto* menu = new QMenu(result);
  result->setMenu(menu);
  QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill_menu] {
    qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    qDeleteAll(menu->findChildren<QActionGroup*>(Qt::FindDirectChildrenOnly));
    menu->clear();
    fill_menu(menu);
  });
  return result;
}

QPlainTextEdit* text_box(const char* name, const QString& accessible_name, QWidget* parent) {
  auto* box = new QPlainTextEdit(parent);
  box->setObjectName(name);
  box->setAccessibleName(accessible_name);
  box->setReadOnly(true);
  box->setTabChangesFocus(true);
  box->setMinimumHeight(10 * gap);
  return box;
}

void copy_text(const QString& text) {
  QApplication::clipboard()->setText(text);
}

void open_address(std::string_view address) {
  if (is_web_address(address))
    QDesktopServices::openUrl(QUrl::fromEncoded(QByteArray::fromStdString(std::string(address))));
}

QWidget* row(Parts parts, int spacing) {
  auto* widget = new QWidget;
  arrange(widget, QBoxLayout::LeftToRight, parts, spacing);
  return widget;
}

QWidget* column(Parts parts, int spacing) {
  auto* widget = new QWidget;
  arrange(widget, QBoxLayout::TopToBottom, parts, spacing);
  return widget;
}

QFrame* card(Parts parts) {
  auto* frame = new QFrame;
  frame->setProperty("kind", "card");
  arrange(frame, QBoxLayout::TopToBottom, parts, gap);
  frame->layout()->setContentsMargins(3 * gap, 2 * gap, 3 * gap, 2 * gap);
  return frame;
}

QSplitter* splitter(const char* name, Qt::Orientation orientation, Parts parts) {
  auto* result = new QSplitter(orientation);
  QList<int> sizes;
  for (const auto& [widget, share] : parts) {
    result->addWidget(widget);
    result->setStretchFactor(result->count() - 1, 1);
    sizes.append(share * 100);  // more than any screen has, so they act as shares
  }
  result->setSizes(sizes);
  result->setChildrenCollapsible(false);
  const auto key = QString("dividers/") + name;
  result->restoreState(QSettings().value(key).toByteArray());
  result->setHandleWidth(2 * gap);
  QObject::connect(result, &QSplitter::splitterMoved, result,
                   [result, key] { QSettings().setValue(key, result->saveState()); });
  return result;
}

void fill(QWidget* widget, QWidget* content, const QMargins& margins) {
  arrange(widget, QBoxLayout::TopToBottom, {{content, 1}}, 0);
  widget->layout()->setContentsMargins(margins);
}

void order_tabs(QWidget* widget) {
  QWidgetList stops;
  collect_tab_stops(widget, stops);
  for (qsizetype i = 1; i < stops.size(); ++i) QWidget::setTabOrder(stops[i - 1], stops[i]);
}

}  // namespace overrun::ui
