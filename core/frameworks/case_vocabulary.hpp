#pragma once

#include "frameworks/type_parameters.hpp"
#include "model/run.hpp"

namespace overrun {

/// A case's name, and its type parameter if a log gives that apart.
struct TypedName {
  std::string name;
  std::string type;

  auto operator<=>(const TypedName&) const = default;
};

/// Splits the case names of one test program into families and types, having learnt from all of
/// them.
class CaseVocabulary {
 public:
  /// With no framework, each name's form tells whose it is.
  CaseVocabulary(Framework framework, const std::set<TypedName>& cases,
                 const DeclaredTypes& declared);
  /// From the cases of one run.
  CaseVocabulary(const CaseLog& log, const DeclaredTypes& declared);

  CaseName split(std::string_view name, std::string_view type = "") const;
  /// Whether the name gives its type only as a place in a list, as `Suite/3.Case` does.
  bool is_positional(std::string_view name) const { return !lay_out(name, "").position.empty(); }
  /// Such a name with the type in place of the position: `Suite/int.Case`.
  std::string spelt_out(std::string_view name, std::string_view type) const;

 private:
  NameLayout lay_out(std::string_view name, std::string_view type) const;

  Framework framework_;
  TypeWords words_;
  TypeParameters parameters_;
};

/// For a name without its neighbours.
CaseName split_case_name(std::string_view name, std::string_view type = "");

}  // namespace overrun
