#pragma once

#include "base/text.hpp"

namespace overrun {

/// What the integer types in a name stand for.
enum class IntegerRoles {
  by_position,  // Kokkos Kernels: the last two are the ordinal and the offset
  all_ordinals,
};

/// Where in a case's name its framework lets types stand. Its family is `head`, `middle`, `words`
/// and `tail`, each without its types.
struct NameLayout {
  std::string head;
  /// What follows the head where that may be a C++ type, but also a name that someone chose. It
  /// stays in the family, behind `label_separator`, unless it is known to be a type.
  std::string label;
  std::string label_separator;
  std::string middle;
  std::string words;  // as in `spmv_double_int`
  std::string tail;

  std::string type;      // surely a C++ type, or a list of them
  std::string position;  // in a list of types
  IntegerRoles roles = IntegerRoles::by_position;
};

/// For `path/words<type>`, where the path and the type may be missing.
NameLayout lay_out_template(std::string_view name);

}  // namespace overrun
