#pragma once

#include "base/progress.hpp"
#include "sources/credentials.hpp"

#include <chrono>
#include <map>
#include <memory>

namespace overrun {

struct HttpOptions {
  int connections = 6;
  int attempts = 8;
  std::chrono::milliseconds first_delay{100};  // doubles with each attempt
  std::chrono::seconds stall{120};             // without a byte arriving
  std::string ca_file;
};

enum class AuthScheme { bearer, basic };

struct HttpReply {
  long status = 0;  // 0 if no reply came
  std::string body;
  std::string error;                           // why none came
  bool redirected_away = false;                // it came from another host, as a login page does
  bool is_rate_limited = false;                // for longer than is worth waiting
  std::map<std::string, std::string> headers;  // by their names in lower case

  std::string header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
  }
};

struct HttpRequest {
  std::string url;
  std::string json_body;  // a POST if not empty
  std::function<void(HttpReply&)> on_reply;
  /// A server error may be final for this request, and the caller has another way.
  bool may_be_too_large = false;
  bool urgent = false;  // goes ahead of those that wait
  /// Tells a reply that will not change from one that only has the status of a passing fault.
  bool (*is_final)(const HttpReply&) = nullptr;
};

/// Runs requests side by side on kept connections, all on the calling thread. It retries what may
/// pass, with back-off. The credential goes only to `origin`, whatever the redirects say.
class HttpClient {
 public:
  HttpClient(HttpOptions options, std::string origin, std::optional<Credential> credential,
             AuthScheme scheme);
  ~HttpClient();
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;

  /// May be called from a reply's handler.
  void add(HttpRequest request);
  /// Returns when all requests are answered. What a handler throws ends the others.
  void run(const std::string& phase, const Observer& observer);
  HttpReply send(HttpRequest request, const Observer& observer);
  HttpReply get(const std::string& url, const Observer& observer) {
    return send({.url = url}, observer);
  }

  std::size_t requests_made() const;
  bool has_credential() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace overrun
