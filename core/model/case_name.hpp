#pragma once

#include "base/text.hpp"

namespace overrun {

/// A case's name without, and then only, its type arguments. Two types in one role are joined by a
/// comma.
struct CaseName {
  std::string family;
  std::string scalar;
  std::string ordinal;
  std::string offset;
  std::string layout;
  std::string space;
  bool instantiated = false;  // the name holds a type, or the position of one in a type list

  /// Equal exactly for twins. A case that merely bears a family's name is no twin of its members.
  std::string twin_key() const { return instantiated ? family + "<>" : family; }
};

/// Which of some twins are the ones to keep, given types from most to least wanted. The first role
/// in which they differ decides, offsets first. None is preferred if the order tells none apart.
std::vector<bool> preferred_twins(const std::vector<CaseName>& twins, const Names& type_order);

/// The backend that a suite is named after, as in Kokkos's `cuda.spmv`; else empty.
std::string backend_of_suite(std::string_view case_name);

}  // namespace overrun
