#include "widgets/names.hpp"

#include "widgets/words.hpp"

#include <set>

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
  // A dot before a digit is part of a version.
  const auto dot = shared.rfind('.') + 1;
  const bool ends_a_suite = dot < names.front().size() && !is_digit(names.front()[dot]);
  return std::max(shared.find_last_of("-_/") + 1, ends_a_suite ? dot : 0);
}

const std::string& type_of(const CaseName& parts, TypeKind kind) {
  switch (kind) {
    case TypeKind::scalar: return parts.scalar;
    case TypeKind::ordinal: return parts.ordinal;
    case TypeKind::offset: return parts.offset;
    case TypeKind::layout: return parts.layout;
    case TypeKind::space: break;
  }
  return parts.space;
}

CaseLabels::CaseLabels(const std::vector<CaseName>& cases) {
  std::set<std::string> families;
  for (const auto& parts : cases) families.insert(parts.family_label());
  if (families.empty()) return;
  prefix_ = families.begin()->substr(0, shared_prefix({families.begin(), families.end()}));
  if (families.size() == 1) prefix_ = families.begin()->substr(0, families.begin()->find('.') + 1);
  using enum TypeKind;
  for (const auto kind : {offset, ordinal, layout, scalar, space}) {
    std::set<std::string_view> types{""};
    for (const auto& parts : cases) types.insert(type_of(parts, kind));
    if (types.size() > 2) kinds_.push_back(kind);
  }
}

std::string CaseLabels::family(const CaseName& parts) const {
  const auto label = parts.family_label();
  return label.size() > prefix_.size() && label.starts_with(prefix_) ? label.substr(prefix_.size())
                                                                     : label;
}

QString CaseLabels::whole(const CaseName& parts, std::optional<TypeKind> left_out) const {
  Names words{family(parts)};
  for (auto kind = kinds_.rbegin(); kind != kinds_.rend(); ++kind) {
    if (*kind != left_out && !type_of(parts, *kind).empty()) words.push_back(type_of(parts, *kind));
  }
  return qt(join(words, " · "));
}

}  // namespace overrun::ui
