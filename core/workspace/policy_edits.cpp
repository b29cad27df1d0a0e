#include "formats/policy_edits.hpp"

#include "base/bytes.hpp"
#include "formats/policy_file.hpp"
#include "workspace/workspace.hpp"

namespace overrun {
namespace {

/// Throws if the file has an error, as it may have been changed since the workspace opened.
std::string read_valid_policy_text(const Path& file) {
  auto text = read_policy_text(file);
  read_policy(text, file);
  return text;
}

std::optional<CaseList> case_list_for(CaseRule rule) {
  if (rule == CaseRule::protect) return CaseList::protect;
  if (rule == CaseRule::force) return CaseList::force;
  return std::nullopt;
}

}  // namespace

std::string read_policy_text(const Path& file) {
  if (std::error_code absent; !std::filesystem::exists(file, absent)) return "";
  return decode_file(read_settings_file(file));
}

Policy write_policy_text(const Path& file, const std::string& text) {
  auto policy = read_policy(text, file);
  write_file(file, text);
  return policy;
}

void Workspace::set_case_rule(const std::string& build, const std::string& test,
                              const std::string& name, CaseRule rule) {
  const auto text = with_case_on_list(read_valid_policy_text(policy_path_), {build, test, name},
                                      case_list_for(rule));
  policy_ = write_policy_text(policy_path_, text);
}

void Workspace::set_ini_section(const std::string& build, const std::string& section) {
  const auto text = with_ini_section(read_valid_policy_text(policy_path_), build, section);
  policy_ = write_policy_text(policy_path_, text);
}

void Workspace::set_facet(const std::string& build_glob, const std::string& name,
                          const std::string& value) {
  const auto text = with_facet(read_valid_policy_text(policy_path_), build_glob, name, value);
  policy_ = write_policy_text(policy_path_, text);
  facets_.clear();
}

}  // namespace overrun
