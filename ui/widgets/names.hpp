#pragma once

#include <QStyledItemDelegate>
#include "model/case_name.hpp"

namespace overrun::ui {

/// How many leading characters all names share, up to a separator. Cutting them shows what differs.
std::size_t shared_prefix(const Names& names);
/// A case's family without a suite that only names the backend.
std::string short_family(const CaseName& parts);
/// The types that set a case apart from its twins. Before an offset, `double, int` goes unsaid.
std::string telling_type(CaseName parts);

/// The two together: `sparse_spgemm (size_t)`.
std::string short_case(const CaseName& parts);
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
