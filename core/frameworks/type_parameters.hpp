#pragma once

#include "frameworks/type_words.hpp"

#include <set>

namespace overrun {

/// What a case's type parameter consists of.
struct ParameterParts {
  std::vector<Token> types;
  /// What else sets it apart from the suite's other parameters, such as an execution policy. Cases
  /// are twins only if this is equal.
  std::string rest;
};

/// The C++ types with which the suites of one program are instantiated.
class TypeParameters {
 public:
  void learn(const std::string& suite, std::string_view type, const TypeWords& words);
  ParameterParts take_apart(const std::string& suite, std::string_view type,
                            const TypeWords& words) const;

 private:
  /// What stands at one place in the parameters of one suite.
  struct Place {
    std::set<std::string> known_types;
    WordKind kind = WordKind::word;  // of those
    std::set<std::string> others;    // other names, and those of templates
  };

  void learn_at(const std::string& path, std::string_view type, const TypeWords& words, int depth);
  std::string rest_at(const std::string& path, std::string_view type, const TypeWords& words,
                      int depth, std::vector<Token>& types) const;

  std::map<std::string, Place> places_;  // by suite, and the templates around the place
};

/// The types of `double`, `<float, long>` or `std::tuple<float, long>`. Empty unless all are known.
std::vector<Token> known_types_in(std::string_view text, const TypeWords& words);

}  // namespace overrun
