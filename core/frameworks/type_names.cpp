#include "frameworks/type_names.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace overrun {
namespace {

enum class Kind { word, real, integer, layout, space };

struct Token {
  std::string text;
  Kind kind = Kind::word;

  bool is_number_type() const { return kind == Kind::real || kind == Kind::integer; }
};

/// Type spellings, with `_` for any space.
const std::map<std::string, Kind, std::less<>>& known_types() {
  static const auto types = [] {
    std::map<std::string, Kind, std::less<>> all;
    const auto add = [&](Kind kind, std::string_view names) {
      for (const auto& name : split(names, " ")) all[name] = kind;
    };
    for (const std::string real : {"double", "float"}) {
      for (const auto* wrapper : {"", "complex_", "kokkos_complex_", "std_complex_"}) {
        all[wrapper + real] = Kind::real;
      }
      all["std_complex0" + real + "0"] = Kind::real;  // Teuchos's spelling of <>
    }
    add(Kind::real,
        "dcomplex fcomplex scomplex long_double longdouble half_t bhalf_t kokkos_half_t "
        "kokkos_bhalf_t default_scalar default_scalar_type");
    add(Kind::integer,
        "int long longlong long_long LongLong unsigned unsigned_int unsignedint unsignedlong "
        "unsigned_long unsignedlonglong unsigned_long_long size_t ptrdiff_t default_lno_t "
        "default_size_type default_local_ordinal_type default_global_ordinal_type");
    for (const std::string bits : {"8", "16", "32", "64"}) {
      all["int" + bits + "_t"] = all["uint" + bits + "_t"] = Kind::integer;
    }
    add(Kind::layout, "LayoutLeft LayoutRight LayoutStride layoutleft layoutright layoutstride");
    add(Kind::space, "TestExecSpace TestDevice TEST_EXECSPACE");
    return all;
  }();
  return types;
}

std::optional<Kind> kind_of(std::string_view text, bool follows_type) {
  if (const auto known = known_types().find(text); known != known_types().end()) {
    return known->second;
  }
  const bool is_node =
      text.ends_with("Node") && (text.starts_with("Kokkos_Compat_") ||
                                 text.starts_with("Tpetra_KokkosCompat_") || !contains(text, "_"));
  return follows_type && is_node ? std::optional(Kind::space) : std::nullopt;
}

/// Cuts at `_`, but keeps the longest run of words that spells one type.
std::vector<Token> tokens_of(std::string_view text) {
  constexpr std::size_t most_words = 4;
  std::vector<Token> tokens;
  for (std::size_t at = 0; at <= text.size(); at += tokens.back().text.size() + 1) {
    const bool follows_type = !tokens.empty() && tokens.back().is_number_type();
    auto end = std::min(text.find('_', at), text.size());
    Token token{std::string(text.substr(at, end - at))};
    for (std::size_t words = 1; words <= most_words; ++words) {
      const auto candidate = text.substr(at, end - at);
      if (const auto kind = kind_of(candidate, follows_type))
        token = {std::string(candidate), *kind};
      if (end == text.size() || token.kind == Kind::space) break;
      end = std::min(text.find('_', end + 1), text.size());
    }
    tokens.push_back(std::move(token));
  }
  return tokens;
}

/// Leaves as types only the last run of them: earlier ones, as in `long_rows_double`, are words.
void keep_type_arguments(std::vector<Token>& tokens) {
  auto end = tokens.size();
  while (end > 0 && !tokens[end - 1].is_number_type()) --end;
  auto begin = end;
  while (begin > 0 && tokens[begin - 1].is_number_type()) --begin;
  // A conversion's types, and those of a claim about a type, are the subject of the case.
  static const Names linking_words{"to", "from", "is", "as", "vs", "than", "not"};
  const auto links = [&](std::size_t i) {
    return i < tokens.size() && has(linking_words, tokens[i].text);
  };
  if (end - begin == 1 && (links(begin - 1) || links(end))) begin = end;
  // Two scalars may stand either side of a short tag: `axpby_double_mv_int`.
  if (end - begin == 1 && begin >= 2 && tokens[begin - 2].kind == Kind::real &&
      tokens[begin - 1].text.size() <= 2) {
    begin -= 2;
  }
  for (std::size_t i = 0; i < begin; ++i) {
    if (tokens[i].is_number_type()) tokens[i].kind = Kind::word;
  }
}

void append(std::string& role, const std::string& type) {
  role += role.empty() ? type : "," + type;
}

void assign_roles(std::span<const Token> types, IntegerRoles roles, CaseName& parts) {
  const bool integers_are_ordinals = roles == IntegerRoles::all_ordinals;
  const auto count = types.size();
  const bool ends_in_two_integers = count >= 2 && types[count - 1].kind == Kind::integer &&
                                    types[count - 2].kind == Kind::integer;
  if (!integers_are_ordinals && ends_in_two_integers &&
      (count == 3 || !parts.space.empty() || types.back().text == "size_t")) {
    parts.ordinal = types[count - 2].text;
    parts.offset = types[count - 1].text;
    types = types.first(count - 2);
  }
  for (const auto& type : types) {
    append(integers_are_ordinals && type.kind == Kind::integer ? parts.ordinal : parts.scalar,
           type.text);
  }
}

std::optional<Kind> kind_of_cpp_type(std::string_view type) {
  if (contains(type, "complex<") || type.ends_with("half") || type.ends_with("bfloat16")) {
    return Kind::real;
  }
  return kind_of(replace_all(type, " ", "_"), false);
}

}  // namespace

std::string take_type_words(std::string_view text, IntegerRoles roles, CaseName& parts) {
  auto tokens = tokens_of(text);
  keep_type_arguments(tokens);
  Names words;
  std::vector<Token> types;
  for (const auto& token : tokens) {
    if (token.kind == Kind::word) words.push_back(token.text);
    if (token.kind == Kind::layout) append(parts.layout, token.text);
    if (token.kind == Kind::space) append(parts.space, token.text);
    if (token.is_number_type()) types.push_back(token);
  }
  assign_roles(types, roles, parts);
  parts.instantiated |= words.size() < tokens.size();
  return join(words, "_");
}

bool take_cpp_types(const Names& arguments, CaseName& parts) {
  std::vector<Token> types;
  for (const auto& argument : arguments) {
    const Token type{argument, kind_of_cpp_type(argument).value_or(Kind::word)};
    if (!type.is_number_type()) return false;
    types.push_back(type);
  }
  const auto roles = types.size() > 1 ? IntegerRoles::all_ordinals : IntegerRoles::by_position;
  assign_roles(types, roles, parts);
  return true;
}

}  // namespace overrun
