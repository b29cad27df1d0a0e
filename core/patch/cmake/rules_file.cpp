#include "patch/cmake/rules_file.hpp"

#include "base/embedded.hpp"
#include "patch/style.hpp"
#include "patch/text_edit.hpp"

#include <array>

namespace overrun {
namespace {

constexpr std::string_view rules_heading =
    "# How single tests run in single builds. overrides.cmake explains the commands.\n";

constexpr std::array<std::pair<RuleKind, std::string_view>, 8> rule_commands{{
    {RuleKind::skip, "override_skip"},
    {RuleKind::part, "override_part"},
    {RuleKind::shards, "override_shards"},
    {RuleKind::arguments, "override_arguments"},
    {RuleKind::properties, "override_properties"},
    {RuleKind::framework, "override_framework"},
    {RuleKind::timing, "override_timing"},
    {RuleKind::option, "override_option"},
}};

/// In quotes where that is safe, since they read best.
std::string cmake_argument(std::string_view text) {
  if (text.find_first_of("\"\\$;@\r\n") != std::string_view::npos) return cmake_literal(text);
  return fmt::format("\"{}\"", text);
}

std::string rule_text(const TestOverride& rule) {
  const auto command = std::ranges::find(rule_commands, rule.kind, [](const auto& entry) {
                         return entry.first;
                       })->second;
  auto text =
      fmt::format("{}({} {}", command, cmake_argument(rule.build), cmake_argument(rule.test));
  for (const auto& value : rule.values)
    text += (rule.lists_cases() ? "\n  " : " ") + cmake_argument(value);
  return text + ")";
}

std::optional<TestOverride> rule_of(const CmakeCommand& command) {
  for (const auto& [kind, name] : rule_commands) {
    if (command.name != name) continue;
    TestOverride rule{kind,
                      std::string(command.argument(0)),
                      std::string(command.argument(1)),
                      {},
                      command.begin};
    for (std::size_t i = 2; i < command.arguments.size(); ++i)
      rule.values.push_back(command.arguments[i].value);
    return rule;
  }
  return std::nullopt;
}

std::string_view subject_of_command(const CmakeCommand& command) {
  return command.argument(command.name == "override_build" ? 0 : 1);
}

/// Above the first `return()` that could end the file early; else at its end.
void include_script(Checkout& checkout) {
  const std::string top = "CMakeLists.txt";
  const auto script_path = fmt::format("{}/{}", overrides_folder, main_script);
  auto text = checkout.read(top);
  if (!text) throw InDoubt("the checkout has no {} at its top", top);
  const auto commands = parse_cmake(*text, top);
  const CmakeCommand* outermost = nullptr;
  const CmakeCommand* early_end = nullptr;
  for (const auto& command : commands) {
    if (command.name == "include" && command.argument(0).ends_with(script_path)) return;
    if (!command.block_begin) outermost = &command;
    const bool is_definition = outermost->name == "function" || outermost->name == "macro";
    if (command.name == "return" && !is_definition && early_end == nullptr) early_end = outermost;
  }
  const auto lines = fmt::format(
      "# Splits, skipped cases and limits of single tests.\ninclude({})\n", script_path);
  if (early_end == nullptr) {
    append_block(*text, lines);
  } else {
    insert_lines(*text, early_end->comment_begin, lines + "\n");
  }
  checkout.write(top, std::move(*text));
}

}  // namespace

RulesFile::RulesFile(const Checkout& checkout)
    : text_(checkout.read(std::string(rules_path)).value_or(std::string(rules_heading))),
      kept_size_(text_.size()) {
  parse();
}

void RulesFile::parse(std::size_t start) {
  while (!commands_.empty() && commands_.back().begin >= start) {
    const auto end_of_subject = by_subject_.upper_bound(subject_of_command(commands_.back()));
    by_subject_.erase(std::prev(end_of_subject));
    commands_.pop_back();
  }
  for (auto& command : parse_cmake(text_, std::string(rules_path), start)) {
    by_subject_.emplace(subject_of_command(command), commands_.size());
    commands_.push_back(std::move(command));
  }
}

void RulesFile::append(std::string_view lines) {
  const auto start = text_.size();
  append_block(text_, lines);
  parse(start);
}

void RulesFile::back_up() {
  if (!kept_text_) kept_text_ = text_.substr(0, kept_size_);
}

bool RulesFile::is_edited() const {
  return kept_text_ ? text_ != *kept_text_ : text_.size() != kept_size_;
}

void RulesFile::keep_edits() {
  kept_size_ = text_.size();
  kept_text_.reset();
}

void RulesFile::undo_edits() {
  if (kept_text_) {
    text_ = std::move(*kept_text_);
    kept_text_.reset();
    return parse();
  }
  text_.resize(kept_size_);
  parse(kept_size_);
}

std::vector<TestOverride> RulesFile::all() const {
  std::vector<TestOverride> rules;
  for (const auto& command : commands_) {
    if (auto rule = rule_of(command)) rules.push_back(std::move(*rule));
  }
  return rules;
}

std::vector<const CmakeCommand*> RulesFile::commands_about(std::string_view subject) const {
  std::vector<const CmakeCommand*> found;
  for (auto [entry, end] = by_subject_.equal_range(subject); entry != end; ++entry)
    found.push_back(&commands_[entry->second]);
  return found;
}

std::vector<TestOverride> RulesFile::find(RuleKind kind, std::string_view build,
                                          std::string_view test) const {
  std::vector<TestOverride> rules;
  for (const auto* command : commands_about(test)) {
    // What someone put inside a condition may not hold, so it is neither relied on nor edited.
    if (command->block_begin || command->argument(0) != build) continue;
    if (auto rule = rule_of(*command); rule && rule->kind == kind)
      rules.push_back(std::move(*rule));
  }
  return rules;
}

const CmakeCommand& RulesFile::command_at(std::size_t position) const {
  return *std::ranges::lower_bound(commands_, position, {}, &CmakeCommand::begin);
}

const CmakeCommand* RulesFile::find_declaration(const std::string& build) const {
  for (const auto* command : commands_about(build)) {
    if (command->name == "override_build") return command;
  }
  return nullptr;
}

std::optional<BuildDeclaration> RulesFile::declaration(const std::string& build) const {
  const auto* command = find_declaration(build);
  if (command == nullptr) return std::nullopt;
  BuildDeclaration found;
  for (std::size_t i = 1; i < command->arguments.size(); ++i) {
    found.by_name |= command->argument(i) == "BY_NAME";
    if (command->argument(i) == "WHEN")
      found.condition = join(split(command->argument(i + 1), " \r\n"), " ");
  }
  return found;
}

void RulesFile::declare(const std::string& build, const BuildDeclaration& declaration,
                        const std::string& comment) {
  auto on_one_line = declaration;
  on_one_line.condition = join(split(declaration.condition, " \r\n"), " ");
  if (this->declaration(build) == on_one_line) return;
  auto lines = fmt::format("{}override_build({}{}", comment, cmake_argument(build),
                           declaration.by_name ? " BY_NAME" : "");
  if (!declaration.condition.empty()) {
    // Only conditions of our own are broken into lines: a policy's may quote any text.
    const auto condition = declaration.by_name
                               ? replace_all(declaration.condition, " AND ", "\n  AND ")
                               : declaration.condition;
    lines += " WHEN " + cmake_literal("\n  " + condition);
  }
  lines += ")\n";
  const auto* present = find_declaration(build);
  if (present == nullptr) return append(lines);
  back_up();
  const auto at = present->comment_begin;
  text_.erase(at, line_end(text_, present->end) - at);
  insert_lines(text_, at, lines);
  parse();
}

void RulesFile::add(const std::vector<TestOverride>& rules, const std::string& comment) {
  auto lines = comment;
  for (const auto& rule : rules) lines += rule_text(rule) + "\n";
  append(lines);
}

void RulesFile::change(const TestOverride& rule, const std::string& comment) {
  const auto& command = command_at(rule.position);
  auto lines = rule_text(rule);
  if (has_crlf(text_)) lines = replace_all(lines, "\n", "\r\n");
  back_up();
  text_.replace(command.begin, command.end - command.begin, lines);
  insert_above(text_, command.begin, comment);
  parse();
}

void RulesFile::remove(std::vector<TestOverride> rules) {
  if (rules.empty()) return;
  back_up();
  std::ranges::sort(rules, std::greater(), &TestOverride::position);
  for (const auto& rule : rules) {
    const auto& command = command_at(rule.position);
    erase_lines(text_, command.comment_begin, command.end);
  }
  parse();
}

void install_script(Checkout& checkout, std::string_view name) {
  const auto script = fmt::format("{}/{}", overrides_folder, name);
  if (!checkout.read(script))
    checkout.write(script, std::string(embedded_files().at(fmt::format("patch/{}", name))));
}

void install_override_scripts(Checkout& checkout) {
  install_script(checkout, main_script);
  install_script(checkout, ctest_script);
  include_script(checkout);
}

}  // namespace overrun
