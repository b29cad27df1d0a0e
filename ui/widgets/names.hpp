#pragma once

#include "model/case_name.hpp"

#include <QFontMetrics>
#include <QStringList>

namespace overrun::ui {

/// How many leading characters all names share, up to a separator. Cutting them shows what differs.
std::size_t shared_prefix(const Names& names);

/// Shortens a name to a width, and keeps in view where it first differs from its neighbours.
QString fit_name(const QString& name, const QStringList& neighbours, const QFontMetrics& metrics,
                 int width);

/// Names the cases of one test without what all of them share.
class CaseLabels {
 public:
  CaseLabels() = default;
  explicit CaseLabels(const std::vector<CaseName>& cases);

  std::string family(const CaseName& parts) const;
  /// `spgemm · size_t`, without the type of the kind `left_out`.
  QString whole(const CaseName& parts, std::optional<TypeKind> left_out = std::nullopt) const;
  /// The kinds of type in which the cases differ, the one that twins most often differ in first.
  const std::vector<TypeKind>& telling_kinds() const { return kinds_; }

 private:
  std::string prefix_;
  std::vector<TypeKind> kinds_;
};

const std::string& type_of(const CaseName& parts, TypeKind kind);

/// The words typed into a search field.
class Search {
 public:
  explicit Search(const QString& text) : words_(split(lower(text.toStdString()), " ")) {}
  /// Whether each word is in one of the texts, in any case.
  bool finds(std::initializer_list<std::string_view> texts) const;

 private:
  Names words_;
};

}  // namespace overrun::ui
