#include "sources/cdash/cdash_api.hpp"

#include "base/input_limits.hpp"
#include "base/pattern.hpp"
#include "formats/cdash.hpp"

namespace overrun {

std::string CdashApi::url(std::string_view page, std::string_view query) const {
  return fmt::format("{}/api/v1/{}.php?{}", base_, page, query);
}

HttpRequest CdashApi::test_details(std::string_view query) const {
  return {.url = url("testDetails", query), .is_final = call_is_retired};
}

std::unique_ptr<JsonDocument> CdashApi::read(const HttpReply& reply) const {
  auto document = json_reply(reply, pull_, true);
  const auto root = document->root();
  const auto error = cdash::error_in(root);
  if (reply.status == 200 && (!error || cdash::is_future(root))) {
    has_seen_project_ |= root["buildgroups"].is_array();
    return document;
  }
  if (root["requirelogin"].flag() || reply.status == 401 || reply.status == 403) {
    throw Error("CDash wants a login: either there is no such project (case matters), or {}",
                access_advice(pull_));
  }
  auto message = error.value_or("");
  if (message.empty()) message = "no such page";
  throw Error("CDash reports an error (HTTP {}): {}", reply.status, message);
}

std::unique_ptr<JsonDocument> CdashApi::get(std::string_view page, std::string_view query) const {
  return read(pull_.http.get(url(page, query), pull_.observer));
}

HttpRequest CdashApi::graphql(std::string_view query, std::string_view variables) const {
  return {.url = base_ + "/graphql",
          .json_body =
              fmt::format(R"({{"query":{},"variables":{{{}}}}})", json_string(query), variables)};
}

std::unique_ptr<JsonDocument> CdashApi::read_graphql(const HttpReply& reply) const {
  auto document = json_reply(reply, pull_, false);
  const auto errors = document->root()["errors"].items();
  if (!errors.empty() && contains(errors.front()["message"].view(), R"("build" on type "Test")"))
    throw Error("CDash before 5.2 cannot find a test by its address; paste that of its build");
  if (graphql_lacks_build(reply))
    throw Error("CDash has no such build: it was deleted, or {}", access_advice(pull_));
  if (!errors.empty())
    throw Error("CDash's GraphQL reports: {}", shortened(one_line(errors.front()["message"].text()),
                                                         input_limits::quoted_message_bytes));
  if (!document->root()["data"]) throw Error("CDash's GraphQL gave no data");
  return document;
}

std::unique_ptr<JsonDocument> CdashApi::get_graphql(std::string_view query,
                                                    std::string_view variables) const {
  return read_graphql(pull_.http.send(graphql(query, variables), pull_.observer));
}

bool graphql_lacks_build(const HttpReply& reply) {
  static const Pattern refusal(
      R"(^\s*\{\s*"errors":\s*\[\s*\{\s*"message":\s*"This action is unauthorized)");
  return refusal.find(reply.body);
}

bool call_is_retired(const HttpReply& reply) {
  constexpr std::size_t head_bytes = 300;
  const auto body = replace_all(reply.body.substr(0, head_bytes), " ", "");
  // What is left of testDetails.php says so with status 500 up to 5.2, and then with 400.
  return ((reply.status == 400 || reply.status == 500) && contains(body, "fileid")) ||
         (reply.status == 404 && contains(body, R"("error":"")"));
}

}  // namespace overrun
