#pragma once

#include "patch/checkout.hpp"
#include "patch/cmake_script.hpp"

#include <array>
#include <map>

namespace overrun {

inline constexpr std::string_view overrides_folder = "test-overrides";
// These are in resources/patch. A checkout includes the first, and gets the last two only if its
// rules need them.
inline constexpr std::string_view main_script = "overrides.cmake";
inline constexpr std::string_view ctest_script = "ctest.cmake";
inline constexpr std::string_view frameworks_script = "frameworks.cmake";
inline constexpr std::string_view options_script = "options.cmake";
inline constexpr std::array script_names{main_script, ctest_script, frameworks_script,
                                         options_script};
inline constexpr std::string_view rules_path = "test-overrides/rules.cmake";
/// In place of a build's name.
inline constexpr std::string_view every_build = "*";

/// Each is a command of resources/patch/overrides.cmake, which explains them.
enum class RuleKind { skip, part, shards, arguments, properties, framework, timing, option };

struct TestOverride {
  RuleKind kind = RuleKind::skip;
  std::string build;
  std::string test;  // or the option
  Names values;
  std::size_t position = 0;  // in the file that it was read from

  bool lists_cases() const { return kind == RuleKind::skip || kind == RuleKind::part; }
};

/// An `override_build` command.
struct BuildDeclaration {
  bool by_name = false;
  std::string condition;

  bool operator==(const BuildDeclaration&) const = default;
};

/// A checkout's rules.cmake. Edits keep all else that people wrote there.
class RulesFile {
 public:
  explicit RulesFile(const Checkout& checkout);

  const std::string& text() const { return text_; }
  bool is_empty() const { return commands_.empty(); }
  std::vector<TestOverride> all() const;
  bool names_test(const std::string& test) const { return by_subject_.contains(test); }
  std::vector<TestOverride> find(RuleKind kind, std::string_view build,
                                 std::string_view test) const;
  std::optional<BuildDeclaration> declaration(const std::string& build) const;

  void declare(const std::string& build, const BuildDeclaration& declaration,
               const std::string& comment);
  /// At the end of the file.
  void add(const std::vector<TestOverride>& rules, const std::string& comment);
  /// Puts `rule` in place of the one at its position, and adds the comment to that one's.
  void change(const TestOverride& rule, const std::string& comment);
  /// With their comments. Like every edit, it outdates the positions of other rules.
  void remove(std::vector<TestOverride> rules);

  /// Whether it has changed since its edits were last kept.
  bool is_edited() const;
  void keep_edits();
  void undo_edits();

 private:
  const CmakeCommand& command_at(std::size_t position) const;
  std::vector<const CmakeCommand*> commands_about(std::string_view subject) const;
  const CmakeCommand* find_declaration(const std::string& build) const;

  void append(std::string_view lines);
  /// Must come before any edit but `append`.
  void back_up();
  /// Reads the commands from `start` on again.
  void parse(std::size_t start = 0);

  std::string text_;
  std::vector<CmakeCommand> commands_;
  /// Positions in `commands_`: of rules by their test, and of declarations by their build.
  std::multimap<std::string, std::size_t, std::less<>> by_subject_;
  std::size_t kept_size_ = 0;
  std::optional<std::string> kept_text_;  // unless it is still the start of `text_`
};

/// Adds one of the scripts, unless the checkout has it.
void install_script(Checkout& checkout, std::string_view name);
/// Adds the scripts that read the rules, and their include, unless the checkout has them.
void install_override_scripts(Checkout& checkout);

}  // namespace overrun
