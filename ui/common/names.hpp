#pragma once

#include <QStyledItemDelegate>
#include "model/text.hpp"

namespace overrun::ui {

/// Shortens a name to a width, and keeps in view where it first differs from its neighbours.
QString fit_name(const QString& name, const QStringList& neighbours, const QFontMetrics& metrics,
                 int width);

/// Shortens each cell with `fit_name`, against the cells above and below.
class NameDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    return QStyledItemDelegate().sizeHint(option, index) + QSize(4, 0);
  }

 protected:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override;
};

/// The words typed into the search field.
class Search {
 public:
  Search() = default;
  explicit Search(const QString& text) : words_(split(lower(text.toStdString()), " ")) {}

  bool empty() const { return words_.empty(); }
  /// Whether each word is in one of the texts, in any case.
  bool finds(std::initializer_list<std::string_view> texts) const;

 private:
  Names words_;
};

}  // namespace overrun::ui
