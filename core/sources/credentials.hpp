#pragma once

#include <optional>
#include <string>

namespace overrun {

struct Credential {
  std::string user;  // Jenkins needs one; CDash does not
  std::string token;
};

/// `user:token`, or a token alone.
Credential parse_credential(std::string_view text);

/// The entry of a netrc file for exactly this host. `default` is ignored: it would send a password
/// to whichever server a pasted link names.
std::optional<Credential> netrc_credential(std::string_view netrc, std::string_view host);
/// The same from $NETRC, else ~/.netrc.
std::optional<Credential> user_netrc_credential(std::string_view host);

}  // namespace overrun
