#pragma once

#include "base/text.hpp"

namespace overrun {

/// What a type stands for in a case.
enum class TypeKind { scalar, ordinal, offset, layout, space };
std::string_view name_of(TypeKind kind);
std::optional<TypeKind> type_kind_named(std::string_view name);

struct CaseType {
  TypeKind kind = TypeKind::scalar;
  std::string name;

  auto operator<=>(const CaseType&) const = default;
};

/// A case's name without, and then only, its type arguments. Two types in one role are joined by a
/// comma.
struct CaseName {
  std::string family;
  std::string scalar;
  std::string ordinal;
  std::string offset;
  std::string layout;
  std::string space;
  bool instantiated = false;  // it has a type argument
  /// Its place in a type list, if no log says which type stands there. It then has no twin.
  std::string position;

  /// What is lost with the last of its twins.
  std::string family_label() const { return position.empty() ? family : family + " #" + position; }
  /// Equal exactly for twins. A case that merely bears a family's name is no twin of its members.
  std::string twin_key() const { return instantiated ? family_label() + "<>" : family_label(); }
  /// Each once. A local and a global ordinal are one type, as they are built in pairs.
  std::vector<CaseType> types() const;
};

/// Words that a project's policy declares to be types, or to be none.
struct DeclaredTypes {
  Names scalars;
  Names integers;
  Names layouts;
  Names spaces;
  Names never;
};

/// Which of some twins are the ones to keep, given types from most to least wanted. The first role
/// in which they differ decides: spaces, then offsets. None is preferred if the order tells none
/// apart.
std::vector<bool> preferred_twins(const std::vector<CaseName>& twins, const Names& type_order);

/// The backend that a suite is named after, as in Kokkos's `cuda.spmv`; else empty.
std::string backend_of_suite(std::string_view case_name);

}  // namespace overrun
