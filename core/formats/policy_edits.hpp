#pragma once

#include <optional>
#include <string>

// Each takes the text of a policy file that `read_policy` accepts, and gives the changed text.
// All else in it stays as the user wrote it.
namespace overrun {

struct CaseInBuild {
  std::string build;
  std::string test;
  std::string name;
};

/// The lists of cases that a `[[test]]` rule has.
enum class CaseList { protect, force };

/// Takes the case off both lists of the rules for exactly its build and test, and puts it on
/// `list`. Rules that cover it only through a glob stay.
std::string with_case_on_list(std::string policy_text, const CaseInBuild& subject,
                              std::optional<CaseList> list);

std::string with_ini_section(std::string policy_text, const std::string& build,
                             const std::string& section);
std::string with_facet(std::string policy_text, const std::string& build_glob,
                       const std::string& name, const std::string& value);

}  // namespace overrun
