#include <cxxabi.h>
#include <memory>
#include "execute/trace.hpp"

namespace overrun {
namespace {

constexpr std::size_t longest_name = 90;

std::string demangled(const std::string& text) {
  // A short label such as `f` would otherwise come out as `float`.
  if (text.size() < 2 || text.size() > 20'000 ||
      !(is_digit(text[0]) || contains("NZ*", text.substr(0, 1))))
    return text;
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(text.c_str() + (text[0] == '*' ? 1 : 0), nullptr, nullptr, nullptr),
      std::free);
  return plain ? plain.get() : text;
}

/// `a::b::Functor<...>::Tag` as `Functor::Tag`, with as many scopes as `kept`.
std::string outline(const std::string& type, std::size_t kept) {
  std::string bare;
  int depth = 0;
  for (const char c :
       replace_all(replace_all(type, "(anonymous namespace)::", ""), "<lambda(", "lambda<(")) {
    if (c == '<' || c == '(') ++depth;
    if (depth == 0) bare += c;
    if ((c == '>' || c == ')') && depth > 0) --depth;
  }
  auto scopes = split(replace_all(bare, " const", ""), ":");
  scopes.erase(scopes.begin(),
               scopes.end() - static_cast<std::ptrdiff_t>(std::min(kept, scopes.size())));
  return join(scopes, "::");
}

}  // namespace

std::string short_label(std::string_view label) {
  Names parts;
  bool is_type = false;
  for (const auto& part : split(label, "/")) {
    const auto plain = demangled(part);
    is_type |=
        plain != part || (contains(plain, "::") && contains(plain, "<") && !contains(plain, " ["));
    // nvcc wraps a lambda in a type whose arguments name the function that holds it.
    const auto holder = plain.starts_with("__nv_") ? plain.find(", &") : std::string::npos;
    const auto function =
        holder == std::string::npos
            ? ""
            : outline(
                  std::string(trim(plain.substr(holder + 3 + (plain[holder + 3] == '(' ? 1 : 0)))),
                  1000);
    parts.push_back(function.empty()
                        ? outline(plain, parts.empty() ? 2 : 1)
                        : outline(function.substr(0, function.find_first_of(",)")), 2) +
                              "::lambda");
  }
  return shortened(one_line(is_type ? join(parts, "/") : label), longest_name);
}

}  // namespace overrun
