#pragma once

#include "frameworks/name_layout.hpp"
#include "model/case_name.hpp"

#include <map>

namespace overrun {

enum class WordKind { word, real, integer, layout, space };

/// A piece of a name: a plain word, or a type.
struct Token {
  std::string text;
  WordKind kind = WordKind::word;

  bool is_number_type() const { return kind == WordKind::real || kind == WordKind::integer; }
};

/// Puts each type into its role.
void assign_roles(const std::vector<Token>& types, IntegerRoles roles, CaseName& parts);

/// The words that are types in one test program: the usual ones, the policy's, and those that the
/// pattern of its names shows to be.
class TypeWords {
 public:
  explicit TypeWords(const DeclaredTypes& declared);

  /// Takes as types the words that stand where known types do in names that are otherwise the same.
  void learn(const std::vector<NameLayout>& names);

  /// Cuts an `a_b_c` name into words and type arguments.
  std::vector<Token> tokens_of(std::string_view words) const;
  /// A type as C++ spells it. Its kind is `word` unless the whole of it is a known type.
  Token token_of_cpp_type(std::string_view type) const;
  bool is_never_a_type(std::string_view word) const { return has(never_, word); }

 private:
  WordKind kind_of(std::string_view text, bool follows_type) const;
  void learn_short_layouts(const std::vector<NameLayout>& names);

  std::map<std::string, WordKind, std::less<>> own_;  // declared or learnt
  Names short_layouts_;                               // types only right after another type
  Names never_;
};

}  // namespace overrun
