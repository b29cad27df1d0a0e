#include "sources/github/github_link.hpp"

#include "base/pattern.hpp"

namespace overrun {
namespace {

std::string api_of(const Url& url) {
  if (url.host == "github.com" || url.host == "www.github.com") return "https://api.github.com";
  if (url.host.ends_with(".ghe.com")) return "https://api." + url.host;
  return url.origin + "/api/v3";
}

/// The page of a workflow's runs has `?query=branch:main event:schedule`.
std::string filter_in(const Url& url, const std::string& name) {
  for (const auto& term : split(url.parameter("query").value_or(""), " ")) {
    if (term.starts_with(name + ":")) return replace_all(term.substr(name.size() + 1), "\"", "");
  }
  return url.parameter(name).value_or("");
}

}  // namespace

std::optional<GithubLink> read_github_link(const Url& url) {
  static const Pattern repository(R"(^/([\w.-]+)/([\w.-]+?)(?:\.git)?(/.*)?$)");
  static const Pattern workflow(R"(^/(?:actions|blob/.+/\.github)/workflows/([^/]+))");
  static const Pattern run(R"(^/actions/runs/(\d{1,18}))");
  static const Pattern job(R"(^/actions/runs/\d+/job/(\d{1,18}))");
  std::string owner;
  std::string page;
  GithubLink link;
  if (!repository.find(url.path, &owner, &link.repository, &page)) return std::nullopt;
  const bool is_of_jenkins = has({"job", "view"}, owner) || has({"job", "view"}, link.repository);
  link.is_certain = !api_of(url).starts_with(url.origin) ||
                    (!is_of_jenkins && (page + "/").starts_with("/actions/"));
  link.web_root = url.origin + "/" + owner + "/" + link.repository;
  link.api_root = api_of(url) + "/repos/" + owner + "/" + link.repository;
  workflow.find(page, &link.workflow);
  if (std::int64_t id = 0; run.find(page, &id)) link.run = id;
  if (std::int64_t id = 0; job.find(page, &id)) link.job = id;
  link.branch = filter_in(url, "branch");
  link.event = filter_in(url, "event");
  return link;
}

}  // namespace overrun
