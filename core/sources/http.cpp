#include "sources/http.hpp"

#include "base/input_limits.hpp"
#include "base/time.hpp"
#include "sources/url.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <list>
#include <map>

namespace overrun {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr int most_redirects = 5;
constexpr std::chrono::seconds longest_wait{300};  // that a server may ask of us
constexpr long connect_seconds = 20;
constexpr int most_doublings_of_delay = 8;

// Fewer attempts than usual, where each is slow or the cause may well last.
constexpr int attempts_after_stall = 2;
constexpr int attempts_if_too_large = 3;
constexpr int attempts_for_cut_json = 5;
constexpr int attempts_at_first_handshake = 4;

struct Transfer {
  HttpRequest request;
  int attempts = 0;
  int redirects = 0;
  Clock::time_point not_before{};
  HttpReply reply;
  std::array<char, CURL_ERROR_SIZE> error{};
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, void (*)(CURL*)> handle{nullptr, curl_easy_cleanup};
};

std::size_t receive(char* data, std::size_t /*size*/, std::size_t count, void* target) {
  auto& body = *static_cast<std::string*>(target);
  if (body.size() + count > input_limits::file_bytes) return 0;
  body.append(data, count);
  return count;
}

template <typename T>
T curl_info(CURL* handle, CURLINFO what) {
  T value{};
  curl_easy_getinfo(handle, what, &value);
  return value;
}

std::string why_no_reply(const Transfer& transfer, CURLcode code) {
  if (code == CURLE_WRITE_ERROR || code == CURLE_FILESIZE_EXCEEDED) {
    return fmt::format("the reply is larger than the limit of {} MiB",
                       input_limits::file_bytes / input_limits::mebibyte);
  }
  if (code == CURLE_OPERATION_TIMEDOUT) return "the connection stalled and timed out";
  if (transfer.error[0] != '\0') return one_line(transfer.error.data());
  return curl_easy_strerror(code);
}

void read_headers(CURL* handle, HttpReply& reply) {
  for (curl_header* header = nullptr;
       (header = curl_easy_nextheader(handle, CURLH_HEADER, -1, header)) != nullptr;)
    reply.headers[lower(header->name)] = header->value;
}

/// The wait that a refusal asks for without Retry-After, as GitHub's and GitLab's rate limits do.
std::optional<Seconds> wait_for_rate_limit(const HttpReply& reply) {
  constexpr Seconds after_secondary_limit{60};  // by GitHub's manual
  if (reply.status != 403 && reply.status != 429) return std::nullopt;
  if (!reply.header("retry-after").empty()) return Seconds(0);
  for (const std::string prefix : {"x-ratelimit-", "ratelimit-"}) {
    const auto reset = instant_from_epoch(
        static_cast<double>(parse_integer(reply.header(prefix + "reset")).value_or(0)));
    if (reply.header(prefix + "remaining") == "0" && reset)
      return std::max(*reset - now(), Seconds(0)) + Seconds(1);
  }
  if (contains(reply.body, "secondary rate limit")) return after_secondary_limit;
  return std::nullopt;
}

/// Points the transfer at `location`. False, with the cause in its reply, if that is refused.
bool follow_redirect(Transfer& transfer, const char* location) {
  transfer.request.url = without_credentials(location);
  ++transfer.redirects;
  try {
    origin_of(transfer.request.url);  // throws unless it is http or https
    if (transfer.redirects > most_redirects) throw Error("it goes round in circles");
  } catch (const Error& error) {
    transfer.reply = {.error = fmt::format("a redirect was not followed: {}", error.what())};
    return false;
  }
  return true;
}

}  // namespace

struct HttpClient::State {
  HttpOptions options;
  std::string origin;
  std::optional<Credential> credential;
  AuthScheme scheme;
  // CDash's GraphQL knows the token only by the cookie that an earlier call set.
  std::unique_ptr<CURLSH, CURLSHcode (*)(CURLSH*)> cookies{curl_share_init(), curl_share_cleanup};
  std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> multi{curl_multi_init(), curl_multi_cleanup};
  std::list<std::unique_ptr<Transfer>> waiting;
  std::map<CURL*, std::unique_ptr<Transfer>> running;
  Clock::time_point paused_until{};
  std::size_t requests = 0;
  std::size_t answered = 0;
  bool server_has_answered = false;

  void start(std::unique_ptr<Transfer> transfer) {
    transfer->handle.reset(curl_easy_init());
    transfer->headers.reset();
    transfer->error[0] = '\0';
    CURL* handle = transfer->handle.get();
    const auto& request = transfer->request;
    const auto header = [&](const std::string& line) {
      transfer->headers.reset(curl_slist_append(transfer->headers.release(), line.c_str()));
    };
    const auto target = origin_of(request.url);
    // An upgrade to https on the same host is the same server.
    const bool is_ours = target == origin || "https" + origin.substr(4) == target;
    transfer->reply = {.redirected_away = !is_ours};
    if (is_ours) {
      curl_easy_setopt(handle, CURLOPT_SHARE, cookies.get());
      curl_easy_setopt(handle, CURLOPT_COOKIEFILE, "");
      if (credential && scheme == AuthScheme::bearer)
        header("Authorization: Bearer " + credential->token);
      if (credential && scheme == AuthScheme::basic) {
        curl_easy_setopt(handle, CURLOPT_USERNAME, credential->user.c_str());
        curl_easy_setopt(handle, CURLOPT_PASSWORD, credential->token.c_str());
      }
    }
    if (!request.json_body.empty()) {
      header("Content-Type: application/json");
      curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request.json_body.c_str());
    }
    if (!options.ca_file.empty()) curl_easy_setopt(handle, CURLOPT_CAINFO, options.ca_file.c_str());
    curl_easy_setopt(handle, CURLOPT_URL, request.url.c_str());
    curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, transfer->headers.get());
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "Overrun");
    curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, connect_seconds);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, static_cast<long>(options.stall.count()));
    curl_easy_setopt(handle, CURLOPT_MAXFILESIZE_LARGE,
                     static_cast<curl_off_t>(input_limits::file_bytes));
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, &transfer->reply.body);
    curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, transfer->error.data());
    curl_multi_add_handle(multi.get(), handle);
    running[handle] = std::move(transfer);
    ++requests;
  }

  /// How often a request that ends like this is worth making.
  int attempts_for(const Transfer& transfer, CURLcode code) const {
    const auto status = transfer.reply.status;
    switch (code) {
      case CURLE_OK: break;
      case CURLE_COULDNT_CONNECT:
      case CURLE_COULDNT_RESOLVE_HOST:
        if (server_has_answered) return options.attempts;
        return 1;  // the address is probably wrong
      case CURLE_SSL_CONNECT_ERROR:
        if (server_has_answered) return options.attempts;
        return std::min(options.attempts, attempts_at_first_handshake);  // it may not speak TLS
      case CURLE_OPERATION_TIMEDOUT: return attempts_after_stall;
      case CURLE_PARTIAL_FILE:
      case CURLE_GOT_NOTHING:
      case CURLE_SEND_ERROR:
      case CURLE_RECV_ERROR:
      case CURLE_HTTP2:
      case CURLE_HTTP2_STREAM:
      case CURLE_BAD_CONTENT_ENCODING: return options.attempts;
      default: return 1;
    }
    if (transfer.request.is_final != nullptr && transfer.request.is_final(transfer.reply)) return 1;
    const bool is_server_error = status == 500 || status == 502 || status == 504;
    const bool is_busy =
        status == 408 || status == 429 || status == 503 || wait_for_rate_limit(transfer.reply);
    if (is_server_error && transfer.request.may_be_too_large) return attempts_if_too_large;
    if (is_server_error || is_busy) return options.attempts;
    // Without a length, a reply that was cut off looks complete to HTTP.
    const auto body = trim(transfer.reply.body);
    if (status == 200 && body.starts_with("{\"") && !body.ends_with('}'))
      return std::min(options.attempts, attempts_for_cut_json);
    return 1;
  }

  /// Sets when to try again. False if the transfer's reply is final.
  bool schedule_retry(Transfer& transfer, CURLcode code) {
    ++transfer.attempts;
    if (transfer.attempts >= attempts_for(transfer, code)) return false;
    const auto asked =
        std::max(Seconds(curl_info<curl_off_t>(transfer.handle.get(), CURLINFO_RETRY_AFTER)),
                 wait_for_rate_limit(transfer.reply).value_or(Seconds(0)));
    if (asked > longest_wait) {
      transfer.reply = {
          .error = fmt::format("the server asks to wait {} s; sync again later", asked.count()),
          .is_rate_limited = true};
      return false;
    }
    // The server asks this of the client, not of the one request.
    paused_until = std::max(paused_until, Clock::now() + asked);
    const int doublings = std::min(transfer.attempts - 1, most_doublings_of_delay);
    transfer.not_before = Clock::now() + options.first_delay * (1 << doublings);
    return true;
  }

  /// Fills in the reply. True if the transfer was redirected or should be tried again.
  bool must_start_again(Transfer& transfer, CURLcode code) {
    if (code != CURLE_OK) {
      transfer.reply.error = why_no_reply(transfer, code);
      return schedule_retry(transfer, code);
    }
    server_has_answered = true;
    CURL* handle = transfer.handle.get();
    transfer.reply.status = curl_info<long>(handle, CURLINFO_RESPONSE_CODE);
    read_headers(handle, transfer.reply);
    if (const char* location = curl_info<char*>(handle, CURLINFO_REDIRECT_URL))
      return follow_redirect(transfer, location);
    return schedule_retry(transfer, code);
  }

  void start_due() {
    const auto time = Clock::now();
    for (auto next = waiting.begin(); next != waiting.end() &&
                                      std::ssize(running) < options.connections &&
                                      time >= paused_until;) {
      if ((*next)->not_before > time) {
        ++next;
        continue;
      }
      auto transfer = std::move(*next);
      next = waiting.erase(next);
      start(std::move(transfer));
    }
  }

  /// Moves the transfers on. Returns whether any ended.
  bool advance() {
    int count = 0;
    curl_multi_perform(multi.get(), &count);
    std::vector<std::unique_ptr<Transfer>> ended;
    bool any = false;
    while (const CURLMsg* message = curl_multi_info_read(multi.get(), &count)) {
      const auto code = message->data.result;
      auto transfer = std::move(running.extract(message->easy_handle).mapped());
      curl_multi_remove_handle(multi.get(), transfer->handle.get());
      if (must_start_again(*transfer, code)) {
        waiting.push_front(std::move(transfer));
      } else {
        ended.push_back(std::move(transfer));
      }
      any = true;
    }
    for (const auto& transfer : ended) {
      ++answered;
      transfer->request.on_reply(transfer->reply);
    }
    return any;
  }

  void wait_for_traffic() {
    constexpr int milliseconds_to_see_cancel = 100;
    constexpr int milliseconds_to_start_retry = 10;
    const int longest = waiting.empty() ? milliseconds_to_see_cancel : milliseconds_to_start_retry;
    curl_multi_poll(multi.get(), nullptr, 0, longest, nullptr);
  }

  void drop_all() {
    for (const auto& [handle, transfer] : running) curl_multi_remove_handle(multi.get(), handle);
    running.clear();
    waiting.clear();
  }
};

HttpClient::HttpClient(HttpOptions options, std::string origin,
                       std::optional<Credential> credential, AuthScheme scheme) {
  [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  state_ = std::make_unique<State>(
      State{std::move(options), std::move(origin), std::move(credential), scheme});
  curl_share_setopt(state_->cookies.get(), CURLSHOPT_SHARE, CURL_LOCK_DATA_COOKIE);
  curl_multi_setopt(state_->multi.get(), CURLMOPT_MAX_HOST_CONNECTIONS,
                    static_cast<long>(state_->options.connections));
  curl_multi_setopt(state_->multi.get(), CURLMOPT_MAXCONNECTS, 2L * state_->options.connections);
}

HttpClient::~HttpClient() {
  state_->drop_all();
}

void HttpClient::add(HttpRequest request) {
  auto& waiting = state_->waiting;
  auto at = waiting.end();
  if (request.urgent)
    at = std::ranges::find_if(waiting, [](const auto& other) { return !other->request.urgent; });
  waiting.insert(at, std::make_unique<Transfer>(Transfer{std::move(request)}));
}

void HttpClient::run(const std::string& phase, const Observer& observer) {
  auto& state = *state_;
  state.answered = 0;
  try {
    for (bool moved = true; !state.waiting.empty() || !state.running.empty();) {
      const bool is_paused = state.paused_until > Clock::now() + Seconds(1);
      if (moved)
        observer.progress({is_paused ? "Waiting, as the server asks" : phase, state.answered,
                           state.answered + state.waiting.size() + state.running.size()});
      observer.throw_if_cancelled();
      state.start_due();
      moved = state.advance();
      if (!moved) state.wait_for_traffic();
    }
  } catch (...) {
    state.drop_all();
    throw;
  }
}

HttpReply HttpClient::send(HttpRequest request, const Observer& observer) {
  HttpReply result;
  request.on_reply = [&](HttpReply& reply) { result = std::move(reply); };
  add(std::move(request));
  run("Contacting the server", observer);
  return result;
}

std::size_t HttpClient::requests_made() const {
  return state_->requests;
}
bool HttpClient::has_credential() const {
  return state_->credential.has_value();
}

}  // namespace overrun
