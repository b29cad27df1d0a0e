#pragma once

#include "patch/cmake/cmake_draft.hpp"
#include "patch/style.hpp"

namespace overrun {

/// Keeps the `override_build` of one build true.
class BuildDeclarer {
 public:
  /// Keeps references to its arguments.
  BuildDeclarer(const std::string& build, RulesFile& rules, StyleContext& context);

  /// Whether rules for this build can be expected to take effect.
  bool is_recognised() const { return match_.is_sure() || is_declared_by_hand(); }
  std::string why_not_recognised() const;

  /// Makes sure that rules for this build take effect in it, and says which known builds they
  /// reach.
  void declare();
  /// Brings an existing declaration up to the policy, and to builds that have appeared since.
  void review();

 private:
  bool is_declared_by_hand() const;
  std::string how_to_settle() const;
  /// What to write. It never holds more widely than what the file has, unless the policy says so.
  BuildDeclaration wanted() const;

  const std::string& build_;
  RulesFile& rules_;
  StyleContext& context_;
  const BuildMatch& match_;
};

}  // namespace overrun
