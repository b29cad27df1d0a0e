#pragma once

#include "base/text.hpp"

namespace overrun {

/// An http or https address. The path and the query's values stay percent-encoded as they came.
struct Url {
  std::string origin;  // scheme, host and any port
  std::string host;
  std::string path;
  std::vector<std::pair<std::string, std::string>> query;

  /// Decoded. A repeated key takes its last value.
  std::optional<std::string> parameter(std::string_view key) const;
};

/// Takes a link as people paste it. Refuses other schemes, and passwords in the link.
Url parse_url(std::string_view text);

std::string percent_encode(std::string_view text);
std::string percent_decode(std::string_view text);

/// The origin of an address that a server gave, whose query may hold anything.
std::string origin_of(std::string_view address);
/// libcurl 7 copies our own user and token into the target of a relative redirect.
std::string without_credentials(const char* address);

}  // namespace overrun
