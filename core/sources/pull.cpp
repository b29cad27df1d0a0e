#include "sources/pull.hpp"

#include "base/input_limits.hpp"
#include "cache/store.hpp"
#include "sources/url.hpp"

namespace overrun {
namespace {

bool is_login_page(const HttpReply& reply) {
  if (!looks_like_html(reply.body)) return false;
  if (reply.redirected_away) return true;
  const auto page = lower(reply.body);
  for (const auto* word : {"password", "login", "log in", "sign in", "sign-on"}) {
    if (contains(page, word)) return true;
  }
  return false;
}

}  // namespace

DayRange DayChoice::resolve(Day last, int default_days) const {
  auto range = DayRange::ending(to.value_or(last), days.value_or(default_days));
  if (from) {
    range = {*from, std::max(last, *from)};
    if (days) range.last = *from + Days(*days - 1);
    if (to) range.last = *to;
  }
  if (range.length() > input_limits::sync_days)
    throw UsageError("a sync can take at most {} days", input_limits::sync_days);
  return range;
}

void Pull::store(const Submission& submission) {
  report.new_runs += overrun::store(cache, submission).new_runs;
  report.submissions += 1;
}

std::string access_advice(const Pull& pull) {
  if (pull.http.has_credential())
    return "the token was not accepted: it is wrong, has expired or lacks access";
  return "a token is needed: put one in ~/.netrc or OVERRUN_TOKEN";
}

std::unique_ptr<JsonDocument> json_reply(const HttpReply& reply, const Pull& pull,
                                         bool error_bodies) {
  const auto host = parse_url(pull.source.url).origin;
  if (reply.status == 0) throw Error("no reply from {}: {}", host, reply.error);
  const bool is_json = trim(reply.body).starts_with('{') || reply.body.starts_with("\xEF\xBB\xBF{");
  constexpr long too_many_requests = 429;
  const bool is_client_error =
      reply.status >= 400 && reply.status < 500 && reply.status != too_many_requests;
  if (reply.status == 200 || (error_bodies && is_json && is_client_error)) {
    if (is_login_page(reply)) {
      throw Error("{} answered with an HTML login page; {}", host, access_advice(pull));
    }
    try {
      return std::make_unique<JsonDocument>(reply.body);
    } catch (const Error& error) {
      throw Error("the reply of {} {}; is this an address of CDash, Jenkins, GitHub or GitLab?",
                  host, error.what());
    }
  }
  if (reply.status == 401 || reply.status == 403)
    throw Error("{} refused access (HTTP {}); {}", host, reply.status, access_advice(pull));
  if (reply.status == 404)
    throw Error("{} has no such page (HTTP 404); check the address, and that your token may see it",
                host);
  throw Error("{} answered with HTTP {}", host, reply.status);
}

}  // namespace overrun
