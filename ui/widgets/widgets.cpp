#include "widgets/widgets.hpp"
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include "widgets/look.hpp"

namespace overrun::ui {
namespace {

QWidget* box(QBoxLayout::Direction direction, Parts parts) {
  auto* widget = new QWidget;
  auto* layout = new QBoxLayout(direction, widget);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(4);
  for (const auto& [part, share] : parts)
    part != nullptr ? layout->addWidget(part, share) : layout->addStretch(share);
  return widget;
}

}  // namespace

QAction* add_action(QWidget* widget, const char* name, const QString& text,
                    const QKeySequence& keys, const std::function<void()>& act) {
  auto* action = widget->addAction(text, keys, widget, act);
  action->setObjectName(name);
  action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
  widget->setContextMenuPolicy(Qt::ActionsContextMenu);
  return action;
}

QPushButton* button(const char* name, const QString& text, QWidget* parent,
                    const std::function<void()>& act) {
  auto* result = new QPushButton(text, parent);
  result->setObjectName(name);
  QObject::connect(result, &QPushButton::clicked, parent, act);
  return result;
}

QLabel* heading(const char* name, QWidget* parent) {
  auto* label = plain_label(name, parent);
  auto bold = label->font();
  bold.setBold(true);
  label->setFont(bold);
  return label;
}

QLabel* label_for(const QString& text, QWidget* field) {
  auto* label = new QLabel(text);
  label->setBuddy(field);
  field->setAccessibleName(QString(text).remove('&'));
  return label;
}

QSplitter* splitter(const char* name, Qt::Orientation orientation, Parts parts) {
  auto* result = new QSplitter(orientation);
  result->setObjectName(name);
  QList<int> sizes;
  for (const auto& [widget, share] : parts) {
    result->addWidget(widget);
    result->setStretchFactor(result->count() - 1, 1);
    sizes.append(share * 100);
  }
  result->setSizes(sizes);
  result->setChildrenCollapsible(false);
  const auto key = QString("splitters/") + name;
  result->restoreState(QSettings().value(key).toByteArray());
  QObject::connect(result, &QSplitter::splitterMoved, result,
                   [result, key] { QSettings().setValue(key, result->saveState()); });
  return result;
}

QWidget* row(Parts parts) {
  return box(QBoxLayout::LeftToRight, parts);
}

QWidget* column(Parts parts) {
  return box(QBoxLayout::TopToBottom, parts);
}

void fill(QWidget* widget, QWidget* content, int margin) {
  auto* layout = new QVBoxLayout(widget);
  layout->setContentsMargins(margin, margin, margin, 0);
  layout->addWidget(content);
}

QLabel* plain_label(const char* name, QWidget* parent) {
  auto* label = new QLabel(parent);
  label->setObjectName(name);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setMinimumWidth(100);  // or one long name would widen the window
  return label;
}

QPlainTextEdit* text_box(const char* name, const QString& accessible_name, QWidget* parent) {
  auto* box = new QPlainTextEdit(parent);
  box->setObjectName(name);
  box->setAccessibleName(accessible_name);
  box->setReadOnly(true);
  box->setTabChangesFocus(true);
  box->setMinimumHeight(40);
  return box;
}

}  // namespace overrun::ui
