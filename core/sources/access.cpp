#include "sources/access.hpp"

#include "sources/github/github_link.hpp"

#include <cstdlib>

namespace overrun {
namespace {

constexpr const char* token_variable = "OVERRUN_TOKEN";

std::optional<Credential> credential_for(const Url& url, const Tokens& tokens, bool only_host) {
  if (const auto stored = tokens.find(url.host); stored != tokens.end())
    return parse_credential(stored->second);
  const char* token = std::getenv(token_variable);
  if (only_host && token != nullptr && !trim(token).empty()) return parse_credential(token);
  return user_netrc_credential(url.host);
}

}  // namespace

HttpClient client_for(const Source& source, std::optional<ServerKind> kind, HttpOptions options,
                      const Tokens& tokens, bool only_host) {
  if (options.ca_file.empty()) options.ca_file = source.ca_file;
  for (const auto* variable : {"CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
    const char* file = std::getenv(variable);
    if (options.ca_file.empty() && file != nullptr) options.ca_file = file;
  }
  const auto url = parse_url(source.url);
  auto credential = credential_for(url, tokens, only_host);
  if (kind == ServerKind::github) {
    const auto api = parse_url(read_github_link(url)->api_root);
    if (!credential) credential = user_netrc_credential(api.host);
    return {std::move(options), api.origin, std::move(credential), AuthScheme::bearer};
  }
  if (kind != ServerKind::jenkins)
    return {std::move(options), url.origin, std::move(credential), AuthScheme::bearer};
  if (credential && credential->user.empty()) {
    throw Error(
        "{} is no address of a CDash project or a repository, and Jenkins needs its token as "
        "user:token",
        url.origin);
  }
  return {std::move(options), url.origin, std::move(credential), AuthScheme::basic};
}

bool has_token_variable() {
  return std::getenv(token_variable) != nullptr;
}

}  // namespace overrun
