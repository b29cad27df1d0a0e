#include "common/names.hpp"
#include <QFontMetrics>
#include <algorithm>

namespace overrun::ui {

QString fit_name(const QString& name, const QStringList& neighbours, const QFontMetrics& metrics,
                 int width) {
  if (metrics.horizontalAdvance(name) <= width) return name;
  qsizetype shared = 0;
  for (const auto& other : neighbours) {
    if (other != name)
      shared = std::max<qsizetype>(shared, std::ranges::mismatch(name, other).in1 - name.begin());
  }
  constexpr qsizetype context = 5;
  // A cut at the start must buy more than a few letters.
  if (shared <= 2 * context) return metrics.elidedText(name, Qt::ElideMiddle, width);
  const auto from_difference = "…" + name.mid(shared - context);
  return metrics.horizontalAdvance(from_difference) <= width
             ? metrics.elidedText(name, Qt::ElideLeft, width)
             : metrics.elidedText(from_difference, Qt::ElideRight, width);
}

void NameDelegate::initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const {
  QStyledItemDelegate::initStyleOption(option, index);
  const int width = option->rect.width() - 8;
  if (width <= 0 ||
      option->features.testAnyFlags(QStyleOptionViewItem::HasDecoration |
                                    QStyleOptionViewItem::HasCheckIndicator) ||
      option->fontMetrics.horizontalAdvance(option->text) <= width)
    return;
  option->text = fit_name(option->text,
                          {index.siblingAtRow(index.row() - 1).data().toString(),
                           index.siblingAtRow(index.row() + 1).data().toString()},
                          option->fontMetrics, width);
}

bool Search::finds(std::initializer_list<std::string_view> texts) const {
  const auto same = [](char letter, char wanted) { return lower_letter(letter) == wanted; };
  return std::ranges::all_of(words_, [&](const std::string& word) {
    return std::ranges::any_of(texts, [&](std::string_view text) {
      return !std::ranges::search(text, word, same).empty();
    });
  });
}

}  // namespace overrun::ui
