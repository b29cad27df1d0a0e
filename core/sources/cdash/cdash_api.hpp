#pragma once

#include "sources/cdash/cdash_link.hpp"
#include "sources/pull.hpp"

namespace overrun {

/// The calls of one CDash server.
class CdashApi {
 public:
  CdashApi(Pull& pull, std::string base) : pull_(pull), base_(std::move(base)) {}

  Pull& pull() const { return pull_; }
  const std::string& base() const { return base_; }
  /// Whether a dashboard has been read. Until then, "not found" may also mean "not allowed".
  bool has_seen_project() const { return has_seen_project_; }
  std::string url(std::string_view page, std::string_view query) const;
  HttpRequest test_details(std::string_view query) const;

  /// The reply's JSON. Throws an Error that explains any refusal, even one under HTTP 200.
  std::unique_ptr<JsonDocument> read(const HttpReply& reply) const;
  std::unique_ptr<JsonDocument> get(std::string_view page, std::string_view query) const;

  /// A GraphQL request. `variables` is the inside of a JSON object. GraphQL knows a token only by
  /// the cookie that a REST call has set, so one must come first.
  HttpRequest graphql(std::string_view query, std::string_view variables) const;
  /// The reply's JSON. Throws if it reports errors or holds no data.
  std::unique_ptr<JsonDocument> read_graphql(const HttpReply& reply) const;
  std::unique_ptr<JsonDocument> get_graphql(std::string_view query,
                                            std::string_view variables) const;

 private:
  Pull& pull_;
  std::string base_;
  mutable bool has_seen_project_ = false;
};

/// GraphQL says the same of a build that is gone and of one that is private.
bool graphql_lacks_build(const HttpReply& reply);

/// Whether the reply says that this version of CDash no longer has the call.
bool call_is_retired(const HttpReply& reply);

}  // namespace overrun
