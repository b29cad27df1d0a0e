#include "patch/ini/workflows.hpp"

#include "base/pattern.hpp"
#include "model/configuration.hpp"

namespace overrun {
namespace {

/// The text of each job: what stands between two keys that are indented by two spaces.
Names jobs_in(std::string_view workflow) {
  static const Pattern job_start(R"(^  [\w-]+:\s*$)");
  Names jobs;
  while (!workflow.empty()) {
    const auto line = take_line(workflow);
    if (job_start.find(line)) jobs.emplace_back();
    if (!jobs.empty() && !trim(line).starts_with('#')) jobs.back().append(line).append("\n");
  }
  return jobs;
}

/// A glob for the name of the job's container. Where it is not given, the runner's label has all of
/// it but the system.
std::string image_of(const std::string& job) {
  static const Pattern image(R"((?im)^\s*image:\s*["']?(?:\S*/)?([\w.-]+))");
  static const Pattern label(R"(self-hosted['"]?,\s*['"]?([\w.-]+))");
  std::string name;
  if (image.find(job, &name)) return name;
  if (label.find(job, &name)) return "*-" + replace_all(name, "_", "?");
  return "";
}

/// A glob for the configuration under which the job reports. Empty if it does not say.
std::string reported_name(const std::string& job) {
  static const Pattern setting(R"(dashboard-build-name[:=] *["']?((?:\$\{\{.*?\}\}|[^\s"'\\])+))");
  static const Pattern number(R"(PR-\$\{\{.*?\}\})");
  static const Pattern expression(R"(\$\{\{.*?\}\})");
  std::string name;
  if (!setting.find(job, &name)) return "";
  RE2::GlobalReplace(&name, number, "PR-1");
  // The others add a suffix only for a branch that is not the usual one.
  RE2::GlobalReplace(&name, expression, "");
  return configuration_of(replace_all(name, "${AT2_IMAGE}", image_of(job)));
}

}  // namespace

Names sections_in_workflows(const std::string& build, const Checkout& checkout) {
  static const Pattern setting(
      R"((?:genconfig-string:|GENCONFIG_BUILD_NAME[:=]) *["']?([\w.+-]+))");
  Names sections;
  for (const auto& file :
       checkout.find_holding(".github/workflows", "*.y*ml", "dashboard-build-name")) {
    for (const auto& job : jobs_in(checkout.read(file).value_or(""))) {
      std::string section;
      if (setting.find(job, &section) && glob_matches(reported_name(job), build) &&
          !has(sections, section))
        sections.push_back(section);
    }
  }
  return sections;
}

}  // namespace overrun
