#include "sources/jenkins/jenkins_link.hpp"

#include "base/pattern.hpp"

namespace overrun {

JenkinsJob child_of(const JenkinsJob& parent, const std::string& name, bool is_configuration) {
  auto child = parent;
  child.view.clear();
  // A branch's name is itself percent-encoded, and is encoded once more in its address.
  const auto encoded = percent_encode(name);
  if (is_configuration) {
    child.url += replace_all(replace_all(encoded, "%3D", "="), "%2C", ",") + "/";
  } else {
    child.url += "job/" + encoded + "/";
  }
  if (!child.name.empty()) child.name += "/";
  child.name += percent_decode(name);
  return child;
}

JenkinsJob job_named(const std::string& root, const std::string& full_name) {
  JenkinsJob job{.url = root};
  for (const auto& name : split(full_name, "/")) {
    if (!job.name.empty() && !pull_request_of(name).empty()) job.branch_of = job.name;
    job = child_of(job, name, false);
  }
  return job;
}

std::string pull_request_of(std::string_view branch) {
  static const Pattern name(R"(^[PM]R-(\d+)(?:-merge|-head)?$)");
  std::string number;
  name.find(branch, &number);
  return number;
}

JenkinsLink read_jenkins_link(const Url& url) {
  JenkinsLink link{{.url = url.origin + "/"}};
  auto& item = link.item;
  const auto parts = split(url.path, "/");
  link.root = item.url;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto& part = parts[i];
    const bool has_next = i + 1 < parts.size();
    if (part == "job" && has_next) {
      if (!item.name.empty() && !pull_request_of(parts[i + 1]).empty()) item.branch_of = item.name;
      ++i;
      item = child_of(item, percent_decode(parts[i]), false);
    } else if (part == "view" && has_next) {
      ++i;
      item.view += "view/" + parts[i] + "/";
    } else if (item.name.empty() && part != "api") {
      item.url += part + "/";  // the server's context path
      link.root = item.url;
    } else if (contains(percent_decode(part), "=")) {
      item = child_of(item, percent_decode(part), true);
    } else if (all_digits(part) && !link.build) {
      link.build = parse_integer(part);
    } else {
      break;  // console, testReport, lastBuild and the like
    }
  }
  return link;
}

}  // namespace overrun
