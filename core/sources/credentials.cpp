#include "sources/credentials.hpp"

#include "base/bytes.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

#include <cstdlib>
#include <iomanip>
#include <sstream>

namespace overrun {
namespace {

/// Without comments and macros, which run up to a blank line.
Names netrc_words(std::string_view netrc) {
  Names words;
  bool in_macro = false;
  while (!netrc.empty()) {
    const auto line = trim(take_line(netrc));
    in_macro = line.starts_with("macdef") || (in_macro && !line.empty());
    if (in_macro || line.starts_with('#')) continue;
    std::istringstream stream{std::string(line)};
    for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  }
  return words;
}

Path user_netrc_path() {
  if (const char* named = std::getenv("NETRC")) return named;
  if (const char* home = std::getenv("HOME")) return Path(home) / ".netrc";
  return "/.netrc";
}

}  // namespace

Credential parse_credential(std::string_view text) {
  text = trim(text);
  const auto colon = text.find(':');
  if (colon == std::string_view::npos) return {"", one_line(text)};
  return {one_line(text.substr(0, colon)), one_line(text.substr(colon + 1))};
}

// libcurl reads netrc too, but only for Basic authentication, and CDash wants a bearer token.
std::optional<Credential> netrc_credential(std::string_view netrc, std::string_view host) {
  const auto words = netrc_words(netrc);
  Credential credential;
  bool in_hosts_entry = false;
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    const auto& key = words[i];
    if (in_hosts_entry && (key == "machine" || key == "default")) break;
    if (!has({"machine", "login", "password", "account"}, key)) continue;
    ++i;
    const auto& value = words[i];
    if (key == "machine") in_hosts_entry = lower(value) == host;
    if (in_hosts_entry && key == "login") credential.user = one_line(value);
    if (in_hosts_entry && key == "password") credential.token = one_line(value);
  }
  if (credential.token.empty()) return std::nullopt;
  return credential;
}

std::optional<Credential> user_netrc_credential(std::string_view host) {
  const auto path = user_netrc_path();
  if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) return std::nullopt;
  return netrc_credential(decode_file(read_settings_file(path)), host);
}

}  // namespace overrun
