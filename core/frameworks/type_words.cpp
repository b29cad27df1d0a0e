#include "frameworks/type_words.hpp"

#include "base/pattern.hpp"

#include <algorithm>
#include <set>

namespace overrun {
namespace {

/// A word must stand in for a known type so often to be taken for one.
constexpr std::size_t least_sightings = 2;

/// Type spellings, with `_` for any space.
const std::map<std::string, WordKind, std::less<>>& usual_types() {
  static const auto types = [] {
    std::map<std::string, WordKind, std::less<>> all;
    const auto add = [&](WordKind kind, std::string_view names) {
      for (const auto& name : split(names, " ")) all[name] = kind;
    };
    for (const std::string real : {"double", "float"}) {
      for (const auto* wrapper : {"", "complex", "complex_", "kokkos_complex_", "std_complex_"}) {
        all[wrapper + real] = WordKind::real;
      }
      all["std_complex0" + real + "0"] = WordKind::real;  // Teuchos's spelling of <>
    }
    add(WordKind::real,
        "dcomplex fcomplex scomplex long_double longdouble half_t bhalf_t kokkos_half_t "
        "kokkos_bhalf_t default_scalar default_scalar_type");
    add(WordKind::integer,
        "bool int long longlong long_long LongLong unsigned unsigned_int unsignedint unsignedlong "
        "unsigned_long unsignedlonglong unsigned_long_long size_t ptrdiff_t default_lno_t "
        "default_size_type default_local_ordinal_type default_global_ordinal_type");
    for (const std::string bits : {"8", "16", "32", "64"}) {
      all["int" + bits + "_t"] = all["uint" + bits + "_t"] = WordKind::integer;
    }
    add(WordKind::layout,
        "LayoutLeft LayoutRight LayoutStride layoutleft layoutright layoutstride");
    add(WordKind::space, "TestExecSpace TestDevice TEST_EXECSPACE");
    return all;
  }();
  return types;
}

WordKind usual_kind(std::string_view text) {
  const auto known = usual_types().find(text);
  return known == usual_types().end() ? WordKind::word : known->second;
}

/// As `double4`.
bool is_vector_type(std::string_view text) {
  constexpr std::size_t most_digits = 2;
  const auto element = text.substr(0, text.find_last_not_of("0123456789") + 1);
  const auto digits = text.size() - element.size();
  return digits > 0 && digits <= most_digits && usual_kind(element) == WordKind::real;
}

bool is_spelt_like_a_type(std::string_view word) {
  static const Pattern spelling(R"(._t$|(?:double|float|half|complex)\d*$|^(?:u?int|b?fp?)\d+$)");
  return spelling.find(word);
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
  if (end - begin == 1 && begin >= 2 && tokens[begin - 2].kind == WordKind::real &&
      tokens[begin - 1].text.size() <= 2) {
    begin -= 2;
  }
  for (std::size_t i = 0; i < begin; ++i) {
    if (tokens[i].is_number_type()) tokens[i].kind = WordKind::word;
  }
}

void append(std::string& role, const std::string& type) {
  role += role.empty() ? type : "," + type;
}

/// One spelling for `long unsigned int` and `unsigned long`. Empty if it is no built-in integer.
std::string integer_spelling(std::string_view type) {
  auto words = split(type, " ");
  static const Names integer_words{"unsigned", "signed", "char", "short", "long", "int"};
  if (!std::ranges::all_of(words, [](const auto& word) { return has(integer_words, word); }))
    return "";
  std::ranges::stable_partition(words, [](const auto& word) { return word == "unsigned"; });
  if (has(words, "long") || has(words, "short")) std::erase(words, "int");
  return join(words, " ");
}

/// The name with a gap wherever it has `word`.
std::string with_gaps(const NameLayout& name, const std::vector<Token>& tokens,
                      std::string_view word) {
  auto text = name.head + name.label + name.middle;
  for (const auto& token : tokens) text += token.text == word ? "#_" : token.text + "_";
  return text + name.tail;
}

/// A place in names that are otherwise the same, and the known types that stand there.
struct TypePlace {
  WordKind kind = WordKind::word;
  std::set<std::string> types;
};

/// What speaks for one word being a type.
struct Sightings {
  std::size_t count = 0;
  WordKind kind = WordKind::word;
  bool is_doubled = false;  // as in `gemm_quad_quad`

  /// Standing where types do is not enough: `solve_singular` stands beside `solve_double`.
  bool prove(std::string_view word) const {
    return count >= least_sightings && (is_spelt_like_a_type(word) || is_doubled);
  }
};

/// Joins `point` and `t`, which no rule has yet made one type.
std::vector<Token> with_t_suffixes_joined(const std::vector<Token>& tokens) {
  constexpr std::size_t longest_tag = 2;  // as `nt` in `gemm_nt_t`
  std::vector<Token> joined;
  for (const auto& token : tokens) {
    if (token.text == "t" && !joined.empty() && joined.back().kind == WordKind::word &&
        joined.back().text.size() > longest_tag) {
      joined.back().text += "_t";
    } else {
      joined.push_back(token);
    }
  }
  return joined;
}

}  // namespace

void assign_roles(const std::vector<Token>& types, IntegerRoles roles, CaseName& parts) {
  std::vector<Token> numbers;
  for (const auto& type : types) {
    if (type.kind == WordKind::layout) append(parts.layout, type.text);
    if (type.kind == WordKind::space) append(parts.space, type.text);
    if (type.is_number_type()) numbers.push_back(type);
    parts.instantiated |= type.kind != WordKind::word;
  }
  const bool integers_are_ordinals = roles == IntegerRoles::all_ordinals;
  const auto count = numbers.size();
  const bool ends_in_two_integers = count >= 2 && numbers[count - 1].kind == WordKind::integer &&
                                    numbers[count - 2].kind == WordKind::integer;
  if (!integers_are_ordinals && ends_in_two_integers &&
      (count == 3 || !parts.space.empty() || numbers.back().text == "size_t")) {
    parts.ordinal = numbers[count - 2].text;
    parts.offset = numbers[count - 1].text;
    numbers.resize(count - 2);
  }
  for (const auto& type : numbers) {
    append(integers_are_ordinals && type.kind == WordKind::integer ? parts.ordinal : parts.scalar,
           type.text);
  }
}

TypeWords::TypeWords(const DeclaredTypes& declared) : never_(declared.never) {
  for (const auto& word : declared.scalars) own_[word] = WordKind::real;
  for (const auto& word : declared.integers) own_[word] = WordKind::integer;
  for (const auto& word : declared.layouts) own_[word] = WordKind::layout;
  for (const auto& word : declared.spaces) own_[word] = WordKind::space;
  for (const auto& word : declared.never) own_.try_emplace(word, WordKind::word);
}

WordKind TypeWords::kind_of(std::string_view text, bool follows_type) const {
  if (const auto own = own_.find(text); own != own_.end()) return own->second;
  if (const auto kind = usual_kind(text); kind != WordKind::word) return kind;
  if (is_vector_type(text)) return WordKind::real;
  if (!follows_type) return WordKind::word;
  if (has(short_layouts_, text)) return WordKind::layout;
  const bool is_node =
      text.ends_with("Node") && (text.starts_with("Kokkos_Compat_") ||
                                 text.starts_with("Tpetra_KokkosCompat_") || !contains(text, "_"));
  return is_node ? WordKind::space : WordKind::word;
}

std::vector<Token> TypeWords::tokens_of(std::string_view words) const {
  // The longest run of words that spells one type stays together.
  constexpr std::size_t most_words = 4;
  std::vector<Token> tokens;
  for (std::size_t at = 0; at <= words.size(); at += tokens.back().text.size() + 1) {
    const bool follows_type = !tokens.empty() && tokens.back().is_number_type();
    auto end = std::min(words.find('_', at), words.size());
    Token token{std::string(words.substr(at, end - at))};
    for (std::size_t count = 1; count <= most_words; ++count) {
      const auto candidate = words.substr(at, end - at);
      if (const auto kind = kind_of(candidate, follows_type); kind != WordKind::word)
        token = {std::string(candidate), kind};
      if (end == words.size() || token.kind == WordKind::space) break;
      end = std::min(words.find('_', end + 1), words.size());
    }
    tokens.push_back(std::move(token));
  }
  keep_type_arguments(tokens);
  return tokens;
}

Token TypeWords::token_of_cpp_type(std::string_view type) const {
  static const Pattern real(R"(^(?:\w+::)*(?:complex<.*>|_*(?:hip_|nv_)?(?:half|bfloat16))$)");
  static const Pattern space(
      R"(^Kokkos::(?:Device<Kokkos::)?(?:Experimental::)?(Serial|OpenMP|Threads|Cuda|HIP|SYCL|OpenACC|HPX|\w+Space)(?:$|,))");
  const std::string spelling(type);
  const auto unqualified =
      contains(type, "<") ? spelling : spelling.substr(spelling.rfind(':') + 1);
  for (const auto& name : {spelling, unqualified}) {
    if (const auto own = own_.find(name); own != own_.end()) return {name, own->second};
  }
  if (auto integer = integer_spelling(type); !integer.empty())
    return {std::move(integer), WordKind::integer};
  if (real.find(type)) return {spelling, WordKind::real};
  if (std::string name; space.find(type, &name)) return {name, WordKind::space};
  return {unqualified, kind_of(replace_all(unqualified, " ", "_"), false)};
}

void TypeWords::learn(const std::vector<NameLayout>& names) {
  std::vector<std::vector<Token>> all_tokens;
  std::map<std::string, TypePlace> places;
  for (const auto& name : names) {
    const auto& tokens = all_tokens.emplace_back(with_t_suffixes_joined(tokens_of(name.words)));
    for (const auto& token : tokens) {
      if (token.kind == WordKind::word) continue;
      auto& place = places[with_gaps(name, tokens, token.text)];
      place.kind = token.kind;
      place.types.insert(token.text);
    }
  }

  std::map<std::string, Sightings> words;
  for (std::size_t n = 0; n < names.size(); ++n) {
    const auto& tokens = all_tokens[n];
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const auto& word = tokens[i].text;
      if (tokens[i].kind != WordKind::word || word.empty() || is_digit(word[0])) continue;
      const bool is_doubled = i > 0 && tokens[i - 1].text == word;
      if (is_doubled && is_spelt_like_a_type(word)) own_.try_emplace(word, WordKind::real);
      if (places.empty() || is_doubled) continue;
      const auto place = places.find(with_gaps(names[n], tokens, word));
      if (place == places.end()) continue;
      auto& seen = words[word];
      seen.count += place->second.types.size();
      seen.kind = place->second.kind;
      seen.is_doubled |= i + 1 < tokens.size() && tokens[i + 1].text == word;
    }
  }
  for (const auto& [word, seen] : words) {
    if (seen.prove(word)) own_.try_emplace(word, seen.kind);
  }
  learn_short_layouts(names);
}

/// `left` may be short for LayoutLeft, or the side of a shift or of a product. It is a layout only
/// at the end of a list of several types.
void TypeWords::learn_short_layouts(const std::vector<NameLayout>& names) {
  for (const auto& name : names) {
    const auto last_word = name.words.substr(name.words.rfind('_') + 1);
    if (usual_kind("layout" + lower(last_word)) != WordKind::layout) continue;
    const auto tokens = tokens_of(name.words);
    const auto is_type = [&](std::size_t from_end) {
      return tokens.size() > from_end && tokens[tokens.size() - 1 - from_end].is_number_type();
    };
    if (is_type(1) && is_type(2) && !has(short_layouts_, last_word))
      short_layouts_.push_back(last_word);
  }
}

}  // namespace overrun
