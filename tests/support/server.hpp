#pragma once

#include "base/files.hpp"
#include "base/text.hpp"

#include <chrono>
#include <functional>
#include <map>
#include <memory>

namespace overrun::test {

using Fields = std::map<std::string, std::string>;

struct Request {
  std::string target;  // the path and query, as the bytes came
  Fields parameters;
  Fields headers;
  std::string body;

  std::string path() const { return target.substr(0, target.find('?')); }
  std::string parameter(const std::string& name) const {
    return parameters.contains(name) ? parameters.at(name) : "";
  }
  std::string header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
};

struct Reply {
  int status = 200;
  std::string body;
  Fields headers;
};

using Handler = std::function<Reply(const Request&)>;

struct ServerOptions {
  std::chrono::milliseconds latency{0};
  std::chrono::microseconds latency_per_kilobyte{0};
  /// The share of requests that end in a reset, a 429, a 500 or a cut body.
  double fault_rate = 0;
  Path certificate;  // with `key`, for https
  Path key;
};

/// An HTTP server on loopback. The handler is called for one request at a time.
class Server {
 public:
  explicit Server(Handler handler, const ServerOptions& options = {});
  ~Server();

  std::string url() const;
  void set_fault_rate(double rate);
  /// The requests since the last call.
  std::vector<Request> take_requests();
  int most_at_once() const;
  int connections() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Replays one folder of the real CDash recordings. What was not recorded gets 404.
Handler recorded_cdash(const std::string& version);

}  // namespace overrun::test
