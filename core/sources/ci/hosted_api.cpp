#include "sources/ci/hosted_api.hpp"

#include "sources/url.hpp"

namespace overrun {
namespace {

constexpr std::size_t items_a_page = 100;
constexpr int most_pages = 1000;  // it ends a server that always promises another

bool has_expired(const HttpReply& reply) {
  return reply.status == 404 || reply.status == 410;
}

bool is_refusal(const HttpReply& reply) {
  return (reply.status == 401 || reply.status == 403) && !reply.redirected_away;
}

bool has_next_page(const HttpReply& reply, std::size_t items) {
  if (items == 0) return false;
  if (reply.headers.contains("x-next-page")) return !trim(reply.header("x-next-page")).empty();
  if (reply.headers.contains("link")) return contains(reply.header("link"), R"(rel="next")");
  return items >= items_a_page;
}

}  // namespace

void HostedApi::throw_if_all_would_fail(const HttpReply& reply) const {
  if (reply.is_rate_limited) {
    throw Error("the rate limit of {} is spent: {}{}", origin_of(root_), reply.error,
                pull_.http.has_credential() ? "" : ", or give a token, which raises it");
  }
  if (is_refusal(reply))
    throw Error("{} refused access (HTTP {}); {}", origin_of(root_), reply.status,
                access_advice(pull_));
}

std::unique_ptr<JsonDocument> HostedApi::get(const std::string& path) const {
  const auto reply = pull_.http.get(root_ + path, pull_.observer);
  throw_if_all_would_fail(reply);
  if (has_expired(reply))
    throw Error("{} has nothing at that address: it is wrong or deleted, or {}", origin_of(root_),
                access_advice(pull_));
  return json_reply(reply, pull_, false);
}

void HostedApi::ask_for_json(const std::string& path, bool urgent,
                             std::function<void(const Json&, const HttpReply&)> read) const {
  const auto receive = [this, path, read = std::move(read)](HttpReply& reply) {
    throw_if_all_would_fail(reply);
    std::unique_ptr<JsonDocument> document;
    try {
      if (!has_expired(reply)) document = json_reply(reply, pull_, false);
    } catch (const Error& error) {
      return pull_.report.failures.push_back(fmt::format("{}{}: {}", root_, path, error.what()));
    }
    read(document ? document->root() : Json(), reply);
  };
  pull_.http.add({.url = root_ + path, .on_reply = receive, .urgent = urgent});
}

void HostedApi::ask(const std::string& path, std::function<void(const Json&)> read) const {
  ask_for_json(path, true,
               [read = std::move(read)](const Json& root, const HttpReply&) { read(root); });
}

void HostedApi::list(Listing listing, int page) const {
  const auto path = fmt::format("{}{}per_page={}&page={}", listing.path,
                                contains(listing.path, "?") ? "&" : "?", items_a_page, page);
  ask_for_json(path, listing.urgent,
               [this, listing, page](const Json& root, const HttpReply& reply) {
                 if (page == 1 && !listing.accepts(root)) return;
                 const auto items = (listing.key.empty() ? root : root[listing.key]).items();
                 for (const auto& item : items) listing.read_item(item);
                 if (page < most_pages && has_next_page(reply, items.size()))
                   return list(listing, page + 1);
                 listing.done();
               });
}

void HostedApi::download(const std::string& path, File kind,
                         std::function<void(std::string)> read) const {
  const auto receive = [this, path, kind, read = std::move(read)](HttpReply& reply) {
    auto& report = pull_.report;
    if (kind == File::artifact && is_refusal(reply)) {
      report.note("Artifacts were refused, so only the logs were read; " + access_advice(pull_) +
                  ".");
      return read("");
    }
    throw_if_all_would_fail(reply);
    if (has_expired(reply)) {
      report.note(fmt::format("Some {} have expired on the server. Sync more often to keep them.",
                              kind == File::log ? "logs" : "artifacts"));
      return read("");
    }
    if (reply.status == 200 && kind == File::log && looks_like_html(reply.body))
      throw Error("{} answered with an HTML login page; {}", origin_of(root_),
                  access_advice(pull_));
    if (reply.status == 200) return read(std::move(reply.body));
    report.failures.push_back(
        fmt::format("{}{}: {}", root_, path,
                    reply.status == 0 ? reply.error : fmt::format("HTTP {}", reply.status)));
  };
  pull_.http.add({.url = root_ + path, .on_reply = receive, .urgent = true});
}

}  // namespace overrun
