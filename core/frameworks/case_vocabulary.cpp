#include "frameworks/case_vocabulary.hpp"

#include "frameworks/frameworks.hpp"

#include <algorithm>

namespace overrun {
namespace {

std::set<TypedName> typed_names_in(const CaseLog& log) {
  std::set<TypedName> names;
  for (const auto& result : log.cases) names.insert({result.name, result.type});
  return names;
}

/// Cases that share this share a list of types.
std::string suite_of(const NameLayout& layout) {
  return layout.position.empty() ? layout.head + layout.middle + layout.words : layout.head;
}

/// Of several numbers in a C++ type, the integers are indices. A single one is the value's type.
IntegerRoles roles_among(const std::vector<Token>& types) {
  if (std::ranges::count_if(types, &Token::is_number_type) > 1) return IntegerRoles::all_ordinals;
  return IntegerRoles::by_position;
}

}  // namespace

CaseVocabulary::CaseVocabulary(Framework framework, const std::set<TypedName>& cases,
                               const DeclaredTypes& declared)
    : framework_(framework), words_(declared) {
  std::vector<NameLayout> layouts;
  for (const auto& [name, type] : cases) layouts.push_back(lay_out(name, type));
  words_.learn(layouts);
  for (const auto& layout : layouts) {
    if (!layout.type.empty()) parameters_.learn(suite_of(layout), layout.type, words_);
  }
}

CaseVocabulary::CaseVocabulary(const CaseLog& log, const DeclaredTypes& declared)
    : CaseVocabulary(log.framework, typed_names_in(log), declared) {}

NameLayout CaseVocabulary::lay_out(std::string_view name, std::string_view type) const {
  const auto* framework = framework_with(framework_);
  if (framework == nullptr) framework = framework_naming(name);
  std::optional<NameLayout> layout;
  if (framework != nullptr) layout = framework->lay_out(name);
  if (!layout) return {.words = std::string(name)};
  if (!layout->position.empty() && !type.empty()) layout->type = type;
  return *layout;
}

CaseName CaseVocabulary::split(std::string_view name, std::string_view type) const {
  const auto layout = lay_out(name, type);
  CaseName parts{.family = layout.head};
  std::vector<Token> label_types;
  if (!layout.label.empty()) {
    label_types = known_types_in(layout.label, words_);
    if (label_types.empty() && !type.empty()) label_types = known_types_in(type, words_);
    if (label_types.empty()) parts.family += layout.label_separator + layout.label;
    assign_roles(label_types, roles_among(label_types), parts);
  }
  parts.family += layout.middle;

  // In a typed suite, a type among the case's own words is what the case is about.
  if (!label_types.empty() || !layout.position.empty()) {
    parts.family += layout.words;
  } else {
    const auto tokens = words_.tokens_of(layout.words);
    assign_roles(tokens, layout.roles, parts);
    Names plain_words;
    for (const auto& token : tokens) {
      if (token.kind == WordKind::word) plain_words.push_back(token.text);
    }
    parts.family += join(plain_words, "_");
  }
  parts.family += layout.tail;

  if (layout.type.empty()) {
    parts.position = layout.position;
    return parts;
  }
  const auto parameter = parameters_.take_apart(suite_of(layout), layout.type, words_);
  assign_roles(parameter.types, roles_among(parameter.types), parts);
  parts.instantiated = true;
  if (!parameter.rest.empty()) parts.family += " [" + parameter.rest + "]";
  return parts;
}

std::string CaseVocabulary::spelt_out(std::string_view name, std::string_view type) const {
  const auto layout = lay_out(name, type);
  return layout.head + "/" + layout.type + layout.middle + layout.words + layout.tail;
}

CaseName split_case_name(std::string_view name, std::string_view type) {
  const CaseVocabulary alone(Framework::none, {{std::string(name), std::string(type)}}, {});
  return alone.split(name, type);
}

}  // namespace overrun
