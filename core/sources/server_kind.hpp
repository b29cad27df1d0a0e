#pragma once

#include "sources/http.hpp"
#include "sources/url.hpp"

namespace overrun {

enum class ServerKind { cdash, jenkins, github, gitlab };

/// Empty for `https://host/a/b`, which may be a repository on either kind of server, or a Jenkins.
std::optional<ServerKind> kind_by_address(const Url& url);
/// Asks the server, for such an address.
ServerKind kind_by_asking(const Url& url, HttpClient& http, const Observer& observer);

}  // namespace overrun
