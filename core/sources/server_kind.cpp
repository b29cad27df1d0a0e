#include "sources/server_kind.hpp"

#include "sources/cdash/cdash_link.hpp"
#include "sources/github/github_link.hpp"
#include "sources/gitlab/gitlab_link.hpp"

namespace overrun {
namespace {

bool is_json_object(const HttpReply& reply) {
  return trim(reply.body).starts_with('{') && !reply.redirected_away;
}

}  // namespace

std::optional<ServerKind> kind_by_address(const Url& url) {
  const auto github = read_github_link(url);
  const auto gitlab = read_gitlab_link(url);
  if (gitlab && gitlab->is_certain) return ServerKind::gitlab;
  if (github && github->is_certain) return ServerKind::github;
  if (read_cdash_link(url)) return ServerKind::cdash;
  const auto parts = split(url.path, "/");
  if ((!github && !gitlab) || has(parts, "job") || has(parts, "view")) return ServerKind::jenkins;
  return std::nullopt;
}

ServerKind kind_by_asking(const Url& url, HttpClient& http, const Observer& observer) {
  // Each also has its own way to say that a repository is private or unknown.
  std::optional<ServerKind> refuses;
  if (const auto github = read_github_link(url)) {
    const auto reply = http.get(github->api_root, observer);
    if (reply.is_rate_limited || (is_json_object(reply) && reply.status == 200))
      return ServerKind::github;
    if (reply.status == 0) return ServerKind::jenkins;  // whose client reports that
    if (is_json_object(reply) && contains(reply.body, "documentation_url"))
      refuses = ServerKind::github;
  }
  for (const auto& root : read_gitlab_link(url).value_or(GitlabLink()).possible_api_roots) {
    const auto reply = http.get(root, observer);
    if (!is_json_object(reply)) continue;
    if (reply.status == 200) return ServerKind::gitlab;
    if (!refuses &&
        (contains(reply.body, "Project Not Found") || contains(reply.body, "401 Unauthorized")))
      refuses = ServerKind::gitlab;
  }
  return refuses.value_or(ServerKind::jenkins);
}

}  // namespace overrun
