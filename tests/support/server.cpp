#include "support/server.hpp"

#include "support/harness.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <csignal>
#include <mutex>
#include <random>
#include <thread>
#include <utility>

namespace overrun::test {

// Of a type that the library does not compress, which would take it minutes on a large reply.
constexpr const char* content_type = "application/octet-stream";

struct Server::State {
  Handler handler;
  ServerOptions options;
  std::unique_ptr<httplib::Server> server;
  std::thread thread;
  int port = 0;
  std::mutex mutex;
  std::mt19937 random{1};
  std::vector<Request> requests;
  std::set<int> client_ports;
  int running = 0;
  int most_running = 0;

  void serve(const httplib::Request& in, httplib::Response& out) {
    std::unique_lock lock(mutex);
    most_running = std::max(most_running, ++running);
    client_ports.insert(in.remote_port);
    auto reply = handler(requests.emplace_back(Request{in.target,
                                                       {in.params.begin(), in.params.end()},
                                                       {in.headers.begin(), in.headers.end()},
                                                       in.body}));
    const auto fault =
        std::bernoulli_distribution(options.fault_rate)(random) ? random() % 4 + 1 : 0;
    lock.unlock();
    std::this_thread::sleep_for(options.latency +
                                options.latency_per_kilobyte * (reply.body.size() / 1024));
    lock.lock();
    --running;
    if (fault == 1 || fault == 2) reply = {fault == 1 ? 429 : 500, "try again"};
    out.status = reply.status;
    for (const auto& [name, value] : reply.headers) out.set_header(name, value);
    if (fault < 3) return out.set_content(reply.body, content_type);
    // Promises the whole body, then drops the connection before it or halfway through.
    out.set_content_provider(reply.body.size() + 1, content_type,
                             [part = reply.body.substr(0, fault == 3 ? 0 : reply.body.size() / 2)](
                                 std::size_t, std::size_t, httplib::DataSink& sink) {
                               sink.write(part.data(), part.size());
                               return false;
                             });
  }
};

Server::Server(Handler handler, const ServerOptions& options) : state_(std::make_unique<State>()) {
  std::signal(SIGPIPE, SIG_IGN);
  auto& state = *state_;
  state.handler = std::move(handler);
  state.options = options;
  state.server = options.key.empty() ? std::make_unique<httplib::Server>()
                                     : std::make_unique<httplib::SSLServer>(
                                           options.certificate.c_str(), options.key.c_str());
  state.server->new_task_queue = [] { return new httplib::ThreadPool(16); };
  state.server->set_tcp_nodelay(true);
  state.server->set_keep_alive_max_count(100'000);
  const auto serve = [&state](const httplib::Request& in, httplib::Response& out) {
    state.serve(in, out);
  };
  state.server->Get(".*", serve);
  state.server->Post(".*", serve);
  // The library's own backlog of 5 would make a sixth connection wait a second.
  socket_t listener = -1;
  state.server->set_socket_options([&listener](socket_t socket) { listener = socket; });
  state.port = state.server->bind_to_any_port("127.0.0.1");
  listen(listener, 128);
  state.thread = std::thread([&state] { state.server->listen_after_bind(); });
  while (!state.server->is_running()) std::this_thread::yield();
}

Server::~Server() {
  state_->server->stop();
  state_->thread.join();
}

std::string Server::url() const {
  return fmt::format("http{}://127.0.0.1:{}", state_->options.key.empty() ? "" : "s", state_->port);
}

void Server::set_fault_rate(double rate) {
  const std::lock_guard lock(state_->mutex);
  state_->options.fault_rate = rate;
}

std::vector<Request> Server::take_requests() {
  const std::lock_guard lock(state_->mutex);
  return std::exchange(state_->requests, {});
}

int Server::most_at_once() const {
  const std::lock_guard lock(state_->mutex);
  return state_->most_running;
}

int Server::connections() const {
  const std::lock_guard lock(state_->mutex);
  return static_cast<int>(state_->client_ports.size());
}

Handler recorded_cdash(const std::string& version) {
  const auto folder = shared_data("cdash-recorded") / version;
  return [folder, rows = read_tsv(folder / "index.tsv")](const Request& request) {
    const auto token = replace_all(request.header("Authorization"), "Bearer ", "");
    for (const auto& row : rows) {
      if (row.at("request") == request.target &&
          row.at("bearer_token") == (token.empty() ? "-" : token)) {
        return Reply{std::stoi(row.at("status")), read(folder / row.at("file"))};
      }
    }
    return Reply{404, R"({"error":"not recorded","code":404})"};
  };
}

}  // namespace overrun::test
