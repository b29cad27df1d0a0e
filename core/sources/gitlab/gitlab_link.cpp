#include "sources/gitlab/gitlab_link.hpp"

#include "base/pattern.hpp"

namespace overrun {

std::optional<GitlabLink> read_gitlab_link(const Url& url) {
  static const Pattern project(
      R"(^((?:/[\w.][\w.+-]*){2,}?)(?:\.git)?(/-(?:/.*)?|/pipelines(?:/.*)?|/)?$)");
  static const Pattern pipeline(R"(^(?:/-)?/pipelines/(\d{1,18}))");
  static const Pattern job(R"(^/-/jobs/(\d{1,18}))");
  std::string path;
  std::string page;
  if (!project.find(url.path, &path, &page)) return std::nullopt;
  const auto parts = split(path, "/");
  GitlabLink link{.project = parts.back(), .web_root = url.origin + path};
  link.is_certain = url.host == "gitlab.com" || page.starts_with("/-");
  link.possible_api_roots = {url.origin + "/api/v4/projects/" + percent_encode(path.substr(1))};
  if (parts.size() > 2 && url.host != "gitlab.com") {
    link.possible_api_roots.push_back(url.origin + "/" + parts.front() + "/api/v4/projects/" +
                                      percent_encode(join({parts.begin() + 1, parts.end()}, "/")));
  }
  if (std::int64_t id = 0; pipeline.find(page, &id)) link.pipeline = id;
  if (std::int64_t id = 0; job.find(page, &id)) link.job = id;
  link.branch = url.parameter("ref").value_or("");
  link.source = url.parameter("source").value_or("");
  return link;
}

}  // namespace overrun
