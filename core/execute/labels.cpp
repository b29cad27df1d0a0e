#include "execute/labels.hpp"
#include <cxxabi.h>
#include <limits>
#include <memory>
#include "base/text.hpp"

namespace overrun {
namespace {

constexpr std::size_t longest_name = 90;
constexpr std::size_t longest_mangled_name = 20'000;
constexpr std::size_t all_scopes = std::numeric_limits<std::size_t>::max();

bool looks_mangled(const std::string& text) {
  // A short label such as `f` would otherwise come out as `float`.
  if (text.size() < 2 || text.size() > longest_mangled_name) return false;
  return is_digit(text[0]) || text.starts_with("_Z") || contains("NZ*", text.substr(0, 1));
}

std::string demangled(const std::string& text) {
  if (!looks_mangled(text)) return text;
  const char* mangled = text.c_str();
  if (*mangled == '*') ++mangled;  // GCC's mark of a local type
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  if (!plain) return text;
  const std::string_view name = plain.get();
  constexpr std::string_view returned_by_kernels = "void ";
  return std::string(
      name.substr(name.starts_with(returned_by_kernels) ? returned_by_kernels.size() : 0));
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

/// nvcc wraps a lambda in a type whose arguments name the function that holds it.
std::optional<std::string> function_holding_lambda(const std::string& type) {
  constexpr std::string_view marker = ", &";
  const auto at = type.find(marker);
  if (!type.starts_with("__nv_") || at == std::string::npos) return std::nullopt;
  auto rest = std::string_view(type).substr(at + marker.size());
  if (rest.starts_with('(')) rest.remove_prefix(1);
  const auto arguments = outline(std::string(trim(rest)), all_scopes);
  if (arguments.empty()) return std::nullopt;
  return arguments.substr(0, arguments.find_first_of(",)"));
}

bool looks_like_a_template(const std::string& text) {
  return contains(text, "::") && contains(text, "<") && !contains(text, " [");
}

}  // namespace

std::string short_label(std::string_view label) {
  Names parts;
  bool is_type = false;
  for (const auto& part : split(label, "/")) {
    const auto plain = demangled(part);
    is_type |= plain != part || looks_like_a_template(plain);
    if (const auto function = function_holding_lambda(plain)) {
      parts.push_back(outline(*function, 2) + "::lambda");
    } else if (parts.empty()) {
      parts.push_back(outline(plain, 2));
    } else {
      parts.push_back(outline(plain, 1));  // a tag, whose scope is the functor before it
    }
  }
  if (!is_type) return shortened(one_line(label), longest_name);
  return shortened(one_line(join(parts, "/")), longest_name);
}

}  // namespace overrun
