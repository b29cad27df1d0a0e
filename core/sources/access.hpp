#pragma once

#include "model/source.hpp"
#include "sources/server_kind.hpp"

#include <map>

namespace overrun {

/// Tokens by host.
using Tokens = std::map<std::string, std::string>;

/// A client with the source's certificates and credential. That comes from `tokens`, else from
/// OVERRUN_TOKEN, else from netrc. The variable names no host, so among several it could reach the
/// wrong one: it is used only if the source's host is the `only_host`.
HttpClient client_for(const Source& source, std::optional<ServerKind> kind, HttpOptions options,
                      const Tokens& tokens, bool only_host);

bool has_token_variable();

}  // namespace overrun
