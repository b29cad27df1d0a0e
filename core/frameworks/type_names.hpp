#pragma once

#include "model/case_name.hpp"

// Finds the type arguments in a case's name, for any framework.
namespace overrun {

/// What the integer types in a name stand for.
enum class IntegerRoles {
  by_position,  // Kokkos Kernels: the last two are the ordinal and the offset
  all_ordinals,
};

/// Moves the types of an `a_b_c` name into `parts` and returns the other words.
std::string take_type_words(std::string_view text, IntegerRoles roles, CaseName& parts);

/// Puts types that are spelt as in C++ into `parts`. False, with `parts` untouched, unless all are
/// number types: cases that differ in a solver or a format are no twins.
bool take_cpp_types(const Names& arguments, CaseName& parts);

}  // namespace overrun
