#include "widgets/names.hpp"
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

std::size_t shared_prefix(const Names& names) {
  if (names.size() < 2) return 0;
  std::string_view shared = names.front();
  for (const auto& name : names)
    shared = shared.substr(
        0, static_cast<std::size_t>(std::ranges::mismatch(shared, name).in1 - shared.begin()));
  return shared.find_last_of("-_/") + 1;
}

std::string short_family(const CaseName& parts) {
  const auto family = parts.family_label();
  return backend_of_suite(family).empty() ? family : family.substr(family.find('.') + 1);
}

std::string telling_type(CaseName parts) {
  if (!parts.offset.empty() && parts.scalar == "double" && parts.ordinal == "int")
    parts.scalar = parts.ordinal = "";
  Names types{parts.scalar, parts.ordinal, parts.offset, parts.layout};
  std::erase(types, "");
  return join(types, ", ");
}

std::string short_case(const CaseName& parts) {
  const auto type = telling_type(parts);
  return short_family(parts) + (type.empty() ? "" : " (" + type + ")");
}

}  // namespace overrun::ui
