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

void HostedApi::throw_if_rate_limited(const HttpReply& reply) const {
  if (reply.is_rate_limited) {
    throw Error("the rate limit of {} is spent: {}{}", origin_of(root_), reply.error,
                pull_.http.has_credential() ? "" : ", or give a token, which raises it");
  }
}

void HostedApi::throw_if_refused(const HttpReply& reply) const {
  throw_if_rate_limited(reply);
  if (is_refusal(reply))
    throw Error("{} refused access (HTTP {}); {}", origin_of(root_), reply.status,
                access_advice(pull_));
}

std::unique_ptr<JsonDocument> HostedApi::get(const std::string& path) const {
  const auto reply = pull_.http.get(root_ + path, pull_.observer);
  throw_if_refused(reply);
  if (has_expired(reply))
    throw Error("{} has nothing at that address: it is wrong or deleted, or {}", origin_of(root_),
                access_advice(pull_));
  return json_reply(reply, pull_, false);
}

std::unique_ptr<JsonDocument> HostedApi::document_in(const HttpReply& reply,
                                                     const std::string& path) const {
  if (has_expired(reply) || is_refusal(reply)) return std::make_unique<JsonDocument>("null");
  try {
    return json_reply(reply, pull_, false);
  } catch (const Error& error) {
    pull_.report.failures.push_back(fmt::format("{}{}: {}", root_, path, error.what()));
    return nullptr;
  }
}

void HostedApi::ask(const std::string& path, std::function<void(const Json&)> read,
                    std::function<void()> failed) const {
  const auto receive = [this, path, read = std::move(read),
                        failed = std::move(failed)](HttpReply& reply) {
    throw_if_rate_limited(reply);
    const auto document = document_in(reply, path);
    if (!document) return failed();
    read(document->root());
  };
  pull_.http.add({.url = root_ + path, .on_reply = receive, .urgent = true});
}

void HostedApi::list(const Listing& listing, int page) const {
  const auto path = fmt::format("{}{}per_page={}&page={}", listing.path,
                                contains(listing.path, "?") ? "&" : "?", items_a_page, page);
  const auto receive = [this, path, listing, page](HttpReply& reply) {
    throw_if_refused(reply);
    const auto document = document_in(reply, path);
    if (!document) return;
    const auto root = document->root();
    if (page == 1 && !listing.accepts(root)) return;
    const auto items = (listing.key.empty() ? root : root[listing.key]).items();
    for (const auto& item : items) listing.read_item(item);
    if (page < most_pages && has_next_page(reply, items.size())) return list(listing, page + 1);
    listing.done();
  };
  pull_.http.add({.url = root_ + path, .on_reply = receive, .urgent = listing.urgent});
}

void HostedApi::download(const std::string& path, std::function<void(Download)> read) const {
  using Outcome = Download::Outcome;
  const auto receive = [this, path, read = std::move(read)](HttpReply& reply) {
    throw_if_rate_limited(reply);
    // An erased log is empty, and a proxy may answer with its login page.
    if (has_expired(reply) || (reply.status == 200 && reply.body.empty()))
      return read({Outcome::gone});
    if (is_refusal(reply) || (reply.status == 200 && looks_like_html(reply.body)))
      return read({Outcome::refused});
    if (reply.status == 200) return read({Outcome::received, std::move(reply.body)});
    pull_.report.failures.push_back(
        fmt::format("{}{}: {}", root_, path,
                    reply.status == 0 ? reply.error : fmt::format("HTTP {}", reply.status)));
    read({Outcome::failed});
  };
  pull_.http.add({.url = root_ + path, .on_reply = receive, .urgent = true});
}

}  // namespace overrun
