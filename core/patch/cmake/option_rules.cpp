#include "patch/cmake/option_rules.hpp"

#include "patch/text_edit.hpp"

namespace overrun {
namespace {

constexpr std::string_view top_file = "CMakeLists.txt";
constexpr std::string_view include_comment = "# Options that single builds switch off.\n";

/// A project's own macro may add the prefix: `lib_add_option(INST_FLOAT ...)`.
std::string without_prefix(const std::string& option) {
  return option.substr(option.find('_') + 1);
}

bool declares(const CmakeCommand& command, const std::string& option) {
  const auto first = command.argument(0);
  if (command.name == "set") {
    return first == option &&
           std::ranges::count(command.arguments, "CACHE", &CmakeArgument::value) > 0;
  }
  return contains(command.name, "option") && (first == option || first == without_prefix(option));
}

/// False if the file does not declare the option.
bool include_above_declaration(const std::string& path, const std::string& option,
                               Checkout& checkout) {
  auto text = checkout.read(path).value_or("");
  const auto commands = parse_cmake(text, path);
  const auto declaration = std::ranges::find_if(
      commands, [&](const CmakeCommand& command) { return declares(command, option); });
  if (declaration == commands.end()) return false;
  const auto outermost = std::ranges::find(
      commands, declaration->block_begin.value_or(declaration->begin), &CmakeCommand::begin);
  auto at = outermost->comment_begin;
  // The compiler, by which a build may be recognised, is not known before that.
  const auto project = std::ranges::find(commands, "project", &CmakeCommand::name);
  if (project != commands.end() && project->end > at) at = line_end(text, project->end);

  const auto script = Path(overrides_folder) / options_script;
  const auto is_included = [&](const CmakeCommand& command) {
    return command.name == "include" && command.argument(0).ends_with(script.generic_string()) &&
           command.begin <= std::max(at, declaration->begin) + include_comment.size();
  };
  if (std::ranges::any_of(commands, is_included)) return true;
  const auto relative = ("/" / script).lexically_relative(("/" / Path(path)).parent_path());
  insert_lines(text, at,
               fmt::format("{}include(\"${{CMAKE_CURRENT_LIST_DIR}}/{}\")\n", include_comment,
                           relative.generic_string()));
  checkout.write(path, std::move(text));
  return true;
}

}  // namespace

void write_option_rule(const std::string& option, RuleEdit& edit) {
  auto& checkout = edit.context.checkout;
  auto files = checkout.find_holding("cmake", "*.cmake", without_prefix(option));
  files.emplace(files.begin(), top_file);
  const auto file = std::ranges::find_if(files, [&](const std::string& path) {
    return include_above_declaration(path, option, checkout);
  });
  if (file == files.end()) {
    throw Inexpressible(
        "neither {} nor a file in cmake/ declares {}; pass -D{}=OFF where the build is configured",
        top_file, option, option);
  }
  edit.declarer.declare();
  // Later lines of the top file may enable what such a condition takes to be off. Other builds
  // would then fail to configure.
  const auto declared = edit.rules.declaration(edit.build);
  if (*file == top_file && declared &&
      contains(declared->condition, "NOT OVERRIDES_CUDA_VERSION")) {
    throw InDoubt(
        "it is told from others by having no CUDA, which CMake may not know yet where {} is "
        "declared. Give a cmake_condition in the policy, or pass -D{}=OFF",
        option, option);
  }
  install_script(checkout, options_script);
  if (!edit.rules.find(RuleKind::option, edit.build, option).empty()) return;
  edit.rules.add({{RuleKind::option, edit.build, option, {"OFF"}}}, edit.context.comment);
}

}  // namespace overrun
