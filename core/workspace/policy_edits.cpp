#include "base/bytes.hpp"
#include "base/error.hpp"
#include "formats/json.hpp"
#include "formats/policy_file.hpp"
#include "workspace/workspace.hpp"

namespace overrun {

std::string read_policy_text(const Path& file) {
  std::error_code absent;
  return std::filesystem::exists(file, absent) ? decode_file(read_settings_file(file)) : "";
}

Policy write_policy_text(const Path& file, const std::string& text) {
  auto policy = read_policy(text, file);
  write_file(file, text);
  return policy;
}

void Workspace::set_case_rule(const std::string& build, const std::string& test,
                              const std::string& name, CaseRule rule) {
  const auto block = [&](std::string_view key) {
    const auto exactly = [](const std::string& text) {
      return json_string(replace_all(text, "*", "?"));
    };
    return fmt::format("\n[[test]]\nmatch = {}\nbuild = {}\n{} = [{}]\n", exactly(test),
                       exactly(build), key, exactly(name));
  };
  auto text = replace_all(replace_all(read_policy_text(policy_path_), block("protect"), ""),
                          block("force"), "");
  if (rule != CaseRule::none) text += block(rule == CaseRule::protect ? "protect" : "force");
  policy_ = write_policy_text(policy_path_, text);
}

void Workspace::set_facet(const std::string& build_glob, const std::string& name,
                          const std::string& value) {
  facets_.clear();
  policy_ = write_policy_text(
      policy_path_,
      read_policy_text(policy_path_) +
          fmt::format("\n[[build]]\nmatch = {}\nfacets = {{ {} = {} }}\n", json_string(build_glob),
                      json_string(name), json_string(value)));
}

}  // namespace overrun
