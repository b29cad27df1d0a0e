#include "frameworks/catch2/catch2_filter.hpp"

#include "frameworks/filter_text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace overrun {
namespace {

bool take_negation(std::string_view& text) {
  for (const std::string_view sign : {"~", "exclude:"}) {
    if (!text.starts_with(sign)) continue;
    text.remove_prefix(sign.size());
    return true;
  }
  return false;
}

/// Up to the first of `ends` that no backslash escapes.
std::string take_until(std::string_view& text, std::string_view ends) {
  std::string taken;
  while (!text.empty() && ends.find(text[0]) == std::string_view::npos) {
    if (text[0] == '\\' && text.size() > 1) text.remove_prefix(1);
    taken += text[0];
    text.remove_prefix(1);
  }
  return taken;
}

}  // namespace

/// A name may have a `*` at either end. The case of letters does not matter.
bool Catch2Filter::Term::lets_run(std::string_view name) const {
  if (is_tag) return true;
  std::string_view core = text;
  const bool may_start_earlier = core.starts_with('*');
  if (may_start_earlier) core.remove_prefix(1);
  const bool may_go_on = core.ends_with('*');
  if (may_go_on) core.remove_suffix(1);
  const auto wanted = lower(core);
  const auto own = lower(without_namesake_number(name));
  bool matches = own == wanted;
  if (may_start_earlier) matches |= own.ends_with(wanted);
  if (may_go_on) matches |= own.starts_with(wanted);
  if (may_start_earlier && may_go_on) matches |= contains(own, wanted);
  return matches != is_negated;
}

Catch2Filter::Term Catch2Filter::take_term(std::string_view& text) {
  Term term{.is_negated = take_negation(text)};
  if (text.starts_with('[')) {
    term.is_tag = true;
    term.text = take_until(text, "]") + "]";
  } else if (text.starts_with('"')) {
    text.remove_prefix(1);
    term.is_negated |= take_negation(text);
    term.text = take_until(text, "\"");
  } else {
    term.text = trim(take_until(text, ",[\"~"));
    return term;
  }
  if (!text.empty()) text.remove_prefix(1);
  return term;
}

Catch2Filter::Catch2Filter(std::string_view text) : alternatives_(1) {
  // Version 3 prints each name in quotes, also around those that it was given in.
  const auto spec = replace_all(replace_all(text, "\"~\"", "~\""), "\"\"", "\"");
  for (auto rest = trim(spec); !rest.empty(); rest = trim(rest)) {
    if (rest.starts_with(',')) {
      rest.remove_prefix(1);
      if (!alternatives_.back().empty()) alternatives_.emplace_back();
    } else if (auto term = take_term(rest); !term.text.empty()) {
      alternatives_.back().push_back(std::move(term));
    }
  }
  if (has_alternatives() && alternatives_.back().empty()) alternatives_.pop_back();
}

bool Catch2Filter::runs(std::string_view name) const {
  return std::ranges::any_of(alternatives_, [&](const Alternative& terms) {
    return std::ranges::all_of(terms, [&](const Term& term) { return term.lets_run(name); });
  });
}

bool Catch2Filter::can_put_back(std::string_view name) const {
  if (runs(name)) return false;
  auto changed = *this;
  changed.put_back(name);
  return changed.runs(name);
}

bool Catch2Filter::selects_only(std::string_view name) const {
  return names_of_terms(false) == Names{std::string(name)} && !has_alternatives();
}

Names Catch2Filter::names_of_terms(bool negated) const {
  Names names;
  for (const auto& terms : alternatives_) {
    for (const auto& term : terms) {
      if (!term.is_tag && term.is_negated == negated) names.push_back(term.text);
    }
  }
  return names;
}

Names Catch2Filter::selected() const {
  return names_of_terms(false);
}

Names Catch2Filter::excluded() const {
  return names_of_terms(true);
}

std::string Catch2Filter::text() const {
  Names texts;
  for (const auto& terms : alternatives_) {
    Names words;
    for (const auto& term : terms) {
      auto word = term.text;
      if (!term.is_tag) {
        for (const std::string special : {"\\", ",", "\""})
          word = replace_all(word, special, "\\" + special);
        word = fmt::format("\"{}\"", word);
      }
      words.push_back(term.is_negated ? "~" + word : word);
    }
    texts.push_back(join(words, " "));
  }
  return join(texts, ",");
}

void Catch2Filter::exclude(std::string_view name) {
  if (!runs(name)) return;
  for (auto& terms : alternatives_)
    terms.push_back({.text = std::string(without_namesake_number(name)), .is_negated = true});
}

void Catch2Filter::put_back(std::string_view name) {
  for (auto& terms : alternatives_)
    std::erase_if(terms, [&](const Term& term) { return term.is_negated && term.text == name; });
}

}  // namespace overrun
