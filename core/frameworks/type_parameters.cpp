#include "frameworks/type_parameters.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace overrun {
namespace {

/// Templates inside so many others are taken as plain names.
constexpr int deepest_template = 8;
/// An unknown name is a type if at least so many known ones, and more than unknown ones, take turns
/// with it at one place.
constexpr std::size_t least_known_types = 2;

/// `list<a, b<c, d>>` has the name `list` and two arguments. Any other type has only a name.
struct Template {
  std::string name;
  Names arguments;
};

Template as_template(std::string_view type, int depth) {
  const auto open = type.find('<');
  if (open == std::string_view::npos || !type.ends_with('>') || depth == deepest_template)
    return {std::string(type)};
  // The type of a constant is not one under test.
  if (type.substr(0, open).ends_with("integral_constant")) return {std::string(type)};
  Template result{std::string(type.substr(0, open)), {""}};
  int open_brackets = 0;
  for (const char c : type.substr(open + 1, type.size() - open - 2)) {
    open_brackets +=
        static_cast<int>(c == '<' || c == '(') - static_cast<int>(c == '>' || c == ')');
    // As in `outer<a>::inner<b>`.
    if (open_brackets < 0) return {std::string(type)};
    if (c == ',' && open_brackets == 0) {
      result.arguments.emplace_back();
    } else {
      result.arguments.back() += c;
    }
  }
  for (auto& argument : result.arguments) argument = trim(argument);
  return result;
}

std::string path_of_argument(const std::string& path, const Template& around, std::size_t index) {
  return fmt::format("{} {}<{}", path, around.name, index);
}

std::string_view without_namespaces(std::string_view name) {
  return name.substr(name.substr(0, name.find('<')).rfind(':') + 1);
}

/// Without its namespaces, unless only they tell it from one of the others.
std::string shortest_name(const std::string& name, const std::set<std::string>& others) {
  const auto is_namesake = [&](const std::string& other) {
    return other != name && without_namespaces(other) == without_namespaces(name);
  };
  if (std::ranges::any_of(others, is_namesake)) return name;
  return std::string(without_namespaces(name));
}

bool is_plain_name(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) &&
         std::ranges::all_of(text, [](char c) { return is_word_char(c) || c == ':'; });
}

}  // namespace

void TypeParameters::learn(const std::string& suite, std::string_view type,
                           const TypeWords& words) {
  learn_at(suite, type, words, 0);
}

void TypeParameters::learn_at(const std::string& path, std::string_view type,
                              const TypeWords& words, int depth) {
  auto& place = places_[path];
  if (const auto token = words.token_of_cpp_type(type); token.kind != WordKind::word) {
    place.known_types.insert(token.text);
    place.kind = token.kind;
    return;
  }
  const auto around = as_template(type, depth);
  place.others.insert(around.name);
  for (std::size_t i = 0; i < around.arguments.size(); ++i)
    learn_at(path_of_argument(path, around, i), around.arguments[i], words, depth + 1);
}

ParameterParts TypeParameters::take_apart(const std::string& suite, std::string_view type,
                                          const TypeWords& words) const {
  ParameterParts parts;
  parts.rest = rest_at(suite, type, words, 0, parts.types);
  return parts;
}

std::string TypeParameters::rest_at(const std::string& path, std::string_view type,
                                    const TypeWords& words, int depth,
                                    std::vector<Token>& types) const {
  auto token = words.token_of_cpp_type(type);
  const auto found = places_.find(path);
  if (token.kind == WordKind::word && found == places_.end()) return std::string(type);
  if (token.kind == WordKind::word && is_plain_name(type) && !words.is_never_a_type(token.text)) {
    const auto& place = found->second;
    if (place.known_types.size() >= std::max(least_known_types, place.others.size() + 1))
      token.kind = place.kind;
  }
  if (token.kind != WordKind::word) {
    types.push_back(std::move(token));
    return "";
  }

  const auto around = as_template(type, depth);
  Names rests;
  for (std::size_t i = 0; i < around.arguments.size(); ++i) {
    rests.push_back(
        rest_at(path_of_argument(path, around, i), around.arguments[i], words, depth + 1, types));
  }
  std::erase(rests, "");
  const auto& place = found->second;
  if (place.known_types.empty() && place.others == std::set{around.name}) return join(rests, ", ");
  const auto name = shortest_name(around.name, place.others);
  return rests.empty() ? name : fmt::format("{}<{}>", name, join(rests, ", "));
}

std::vector<Token> known_types_in(std::string_view text, const TypeWords& words) {
  if (auto whole = words.token_of_cpp_type(text); whole.kind != WordKind::word) return {whole};
  const auto list = as_template(text, 0);
  if (!has({"", "tuple", "pair"}, without_namespaces(list.name))) return {};
  std::vector<Token> types;
  for (const auto& argument : list.arguments) {
    types.push_back(words.token_of_cpp_type(argument));
    if (types.back().kind == WordKind::word) return {};
  }
  return types;
}

}  // namespace overrun
