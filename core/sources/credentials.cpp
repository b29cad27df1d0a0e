#include "sources/credentials.hpp"

#include "base/bytes.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

#include <cstdlib>
#include <iomanip>
#include <sstream>

namespace overrun {

Credential parse_credential(std::string_view text) {
  text = trim(text);
  const auto colon = text.find(':');
  if (colon == std::string_view::npos) return {"", one_line(text)};
  return {one_line(text.substr(0, colon)), one_line(text.substr(colon + 1))};
}

// libcurl reads netrc too, but only for Basic authentication, and CDash wants a bearer token.
std::optional<Credential> netrc_credential(std::string_view netrc, std::string_view host) {
  Names words;
  bool in_macro = false;
  while (!netrc.empty()) {
    const auto line = trim(take_line(netrc));
    in_macro = line.starts_with("macdef") || (in_macro && !line.empty());
    if (in_macro || line.starts_with('#')) continue;
    std::istringstream stream{std::string(line)};
    for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  }
  Credential credential;
  bool is_ours = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto& key = words[i];
    if (key == "machine" || key == "default") {
      if (is_ours) break;
      is_ours = key == "machine" && ++i < words.size() && lower(words[i]) == host;
    } else if ((key == "login" || key == "password" || key == "account") && ++i < words.size() &&
               is_ours && key != "account") {
      (key == "login" ? credential.user : credential.token) = one_line(words[i]);
    }
  }
  return credential.token.empty() ? std::nullopt : std::optional(credential);
}

std::optional<Credential> user_netrc_credential(std::string_view host) {
  const char* named = std::getenv("NETRC");
  const char* home = std::getenv("HOME");
  const Path path = named != nullptr ? Path(named) : Path(home != nullptr ? home : "/") / ".netrc";
  if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) return std::nullopt;
  return netrc_credential(decode_file(read_settings_file(path)), host);
}

}  // namespace overrun
