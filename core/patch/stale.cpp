#include "patch/stale.hpp"

#include "base/pattern.hpp"
#include "frameworks/frameworks.hpp"
#include "frameworks/gtest/gtest_filter.hpp"
#include "patch/cmake/rules_file.hpp"
#include "patch/cmake_script.hpp"
#include "patch/ini/ini_file.hpp"
#include "patch/tribits/atdm_files.hpp"
#include "timing/parts.hpp"

#include <algorithm>

namespace overrun {
namespace {

Names excluded_by(const std::string& arguments) {
  return GtestFilter(filter_in_command(arguments).value_or("")).excluded();
}

class StaleEntryFinder {
 public:
  StaleEntryFinder(const Path& source, const KnownTests& known)
      : checkout_(source), known_(known) {}

  std::vector<StaleEntry> find() {
    for (const auto folder : {atdm_folder, overrides_folder}) {
      for (const auto& path : checkout_.find(std::string(folder), "*.cmake")) {
        const bool is_script = std::ranges::count(script_names, Path(path).filename().string()) > 0;
        if (is_script || path == rules_path) continue;
        if (folder == overrides_folder || contains(path, "/tweaks/") ||
            path.ends_with("Disables.cmake"))
          read_cmake(path);
      }
    }
    read_rules();
    open(std::string(config_specs_file));
    const IniFile ini(text_);
    for (const auto& section : ini.sections()) {
      for (const auto& line : section.lines)
        check_variable(line.variable, line.value, line.value_begin);
    }
    return std::move(entries_);
  }

 private:
  void open(const std::string& path) {
    path_ = path;
    text_ = checkout_.read(path).value_or("");
  }

  bool system_is_known() const {
    return !contains(path_, "/tweaks/") ||
           contains(known_.places,
                    lower(Path(path_).parent_path().parent_path().filename().string()));
  }

  void read_rules() {
    open(std::string(rules_path));
    for (const auto& rule : RulesFile(checkout_).all()) {
      if (rule.kind == RuleKind::option || rule.kind == RuleKind::framework) continue;
      check(rule.test, rule.lists_cases() ? rule.values : Names(), false, rule.position);
    }
  }

  void read_cmake(const std::string& path) {
    open(path);
    for (const auto& command : parse_cmake(text_, path)) {
      const std::string first(command.argument(0));
      if (command.name != "set_tests_properties") {
        if (contains(command.name, "set"))
          check_variable(first, std::string(command.argument(1)), command.begin);
        continue;
      }
      const auto value = replace_all(command.argument(3), "GTEST_FILTER=set:", gtest_filter_flag);
      check(first, excluded_by(value), false, command.begin);
    }
  }

  void check_variable(const std::string& variable, const std::string& value, std::size_t at) {
    static const Pattern form(
        R"(^([^$]+?)_(EXTRA_ARGS|DISABLE|EXE_DISABLE|SET_RUN_SERIAL|SET_DISABLED_AND_MSG)$)");
    std::string test;
    std::string kind;
    if (!form.find(variable, &test, &kind) || kind == "EXE_DISABLE") return;
    check(test, excluded_by(replace_all(value, ";", " ")), kind == "DISABLE", at);
  }

  void check(const std::string& test, const Names& patterns, bool hides_test, std::size_t at) {
    const auto line =
        static_cast<int>(std::ranges::count(std::string_view(text_).substr(0, at), '\n')) + 1;
    if (!known_.tests.contains(test))
      return entries_.push_back({path_, line, test, "", !hides_test && system_is_known()});
    const auto cases = known_.cases.find(test);
    if (!known_.logs.contains(test)) return;
    for (const auto& pattern : patterns) {
      if (contains(pattern, "${") || std::ranges::any_of(cases->second, [&](const auto& name) {
            return glob_matches(pattern, name);
          }))
        continue;
      // Some build must have run the pattern's suite without excluding it.
      const auto would_show = [&](const KnownTests::Log& log) {
        return !has(log.excluded, pattern) &&
               log.suites.contains(pattern.substr(0, pattern.find('.')));
      };
      entries_.push_back(
          {path_, line, test, pattern,
           system_is_known() && std::ranges::any_of(known_.logs.at(test), would_show)});
    }
  }

  Checkout checkout_;
  const KnownTests& known_;
  std::string path_;
  std::string text_;
  std::vector<StaleEntry> entries_;
};

}  // namespace

void KnownTests::learn(const std::string& test, const CaseLog& log) {
  // The rules name a split test as a whole.
  auto& seen = cases[test];
  auto& seen_in_whole = cases[std::string(whole_test_name(test))];
  for (const auto& result : log.cases) {
    seen.insert(result.name);
    seen_in_whole.insert(result.name);
  }
  const bool is_complete =
      !log.truncated && log.interrupted() == nullptr && log.announced == std::ssize(log.cases);
  if (!is_complete) return;
  Log outline{read_filter(log.framework, "", log.filter.value_or(""))->excluded()};
  for (const auto& result : log.cases)
    outline.suites.insert(result.name.substr(0, result.name.find('.')));
  logs[test].insert(std::move(outline));
}

std::vector<StaleEntry> find_stale_entries(const Path& source, const KnownTests& known) {
  return StaleEntryFinder(source, known).find();
}

}  // namespace overrun
