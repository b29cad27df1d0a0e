#include "sources/url.hpp"
#include "base/input_limits.hpp"

#include "base/error.hpp"

#include <curl/curl.h>

#include <memory>

namespace overrun {
namespace {

using CurlText = std::unique_ptr<char, void (*)(void*)>;

std::string part_of(CURLU* url, CURLUPart part, unsigned flags = 0) {
  char* text = nullptr;
  if (curl_url_get(url, part, &text, flags) != CURLUE_OK) return "";
  return CurlText(text, curl_free).get();
}

}  // namespace

std::optional<std::string> Url::parameter(std::string_view key) const {
  for (auto entry = query.rbegin(); entry != query.rend(); ++entry) {
    if (entry->first == key) return percent_decode(replace_all(entry->second, "+", " "));
  }
  return std::nullopt;
}

Url parse_url(std::string_view text) {
  text = trim(text);
  if (text.size() > input_limits::address_bytes)
    throw PastLimit("the address is longer than the limit of {} bytes",
                    input_limits::address_bytes);
  if (text.starts_with('<') && text.ends_with('>')) text = text.substr(1, text.size() - 2);
  const auto cleaned =
      replace_all(replace_all(text.substr(0, text.find('#')), "&amp;", "&"), " ", "%20");
  // The text may hold a secret, so errors do not repeat it.
  if (!lower(cleaned).starts_with("http://") && !lower(cleaned).starts_with("https://")) {
    throw Error("that is not an address that starts with http:// or https://");
  }
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
  if (const auto code = curl_url_set(parsed.get(), CURLUPART_URL, cleaned.c_str(), 0);
      code != CURLUE_OK) {
    throw Error("the address is malformed: {}", curl_url_strerror(code));
  }
  if (!part_of(parsed.get(), CURLUPART_USER).empty() ||
      !part_of(parsed.get(), CURLUPART_PASSWORD).empty()) {
    throw Error(
        "the address holds a user or password, which would be stored; put it in ~/.netrc or "
        "OVERRUN_TOKEN");
  }
  Url url{.host = lower(part_of(parsed.get(), CURLUPART_HOST)),
          .path = part_of(parsed.get(), CURLUPART_PATH)};
  const auto port = part_of(parsed.get(), CURLUPART_PORT, CURLU_NO_DEFAULT_PORT);
  url.origin = part_of(parsed.get(), CURLUPART_SCHEME) + "://" + url.host;
  if (!port.empty()) url.origin += ":" + port;
  for (const auto& entry : split(part_of(parsed.get(), CURLUPART_QUERY), "&")) {
    const auto equals = entry.find('=');
    const auto key = entry.substr(0, equals);
    if (has({"token", "access_token", "private_token", "api_key", "password"}, lower(key))) {
      throw Error(
          "the address holds a token, which would be stored; put it in ~/.netrc or OVERRUN_TOKEN");
    }
    std::string value;
    if (equals != std::string::npos) value = entry.substr(equals + 1);
    url.query.emplace_back(key, value);
  }
  return url;
}

std::string percent_encode(std::string_view text) {
  if (text.empty()) return "";
  return CurlText(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free)
      .get();
}

std::string percent_decode(std::string_view text) {
  if (text.empty()) return "";
  return CurlText(curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), nullptr),
                  curl_free)
      .get();
}

std::string origin_of(std::string_view address) {
  return parse_url(address.substr(0, address.find('?'))).origin;
}

std::string without_credentials(const char* address) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
  if (curl_url_set(parsed.get(), CURLUPART_URL, address, 0) != CURLUE_OK) return address;
  curl_url_set(parsed.get(), CURLUPART_USER, nullptr, 0);
  curl_url_set(parsed.get(), CURLUPART_PASSWORD, nullptr, 0);
  return part_of(parsed.get(), CURLUPART_URL);
}

}  // namespace overrun
