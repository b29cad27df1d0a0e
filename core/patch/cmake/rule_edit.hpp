#pragma once

#include "patch/cmake/build_declaration.hpp"
#include "patch/cmake/rules_file.hpp"
#include "patch/style.hpp"

namespace overrun {

/// One item on its way into rules.cmake: what the writers of all remedies share.
class RuleEdit {
 public:
  RuleEdit(const PatchItem& for_item, StyleContext& in_context);

  /// The build whose rules split a test in this build: this one, or every build.
  std::optional<std::string> owner_of_split(const std::string& name) const;
  std::vector<TestOverride> split_rules(const std::string& owner, const std::string& name) const;
  /// Call it before a rule that chooses cases or asks for their times. Throws if none could.
  void prepare_framework();
  /// Call it too before a rule that names cases.
  void prepare_filter();
  /// The name as the rules list it. Throws if no filter can spell it.
  std::string pattern_for(const std::string& name) const;
  /// Unless the command has a filter to change, the script sets GTEST_FILTER.
  void warn_of_variables();

  const PatchItem& item;
  StyleContext& context;
  const std::string& build;
  RulesFile& rules;
  BuildDeclarer declarer;
  std::string test;  // as the rules name it

 private:
  /// A part takes the rules of the test that it was split off, unless the project itself made it.
  std::string test_in_rules() const;

  bool had_rules_;
};

/// Throws if the command is a script of CMake or of a shell, which no added argument gets through.
void refuse_script(const std::string& command);

}  // namespace overrun
