#pragma once

#include "sources/pull.hpp"

namespace overrun {

/// The REST calls for one repository on GitHub or GitLab, which page and refuse alike. Addresses
/// are always made from `root`, never taken from a reply.
///
/// A call that fails is reported, and its handler is not called. What would fail every other call
/// too, a refused token or a spent rate limit, throws.
class HostedApi {
 public:
  HostedApi(Pull& pull, std::string root) : pull_(pull), root_(std::move(root)) {}

  Pull& pull() const { return pull_; }
  const std::string& root() const { return root_; }

  /// Waits for the reply, and throws for any failure.
  std::unique_ptr<JsonDocument> get(const std::string& path) const;
  /// The value is null if the server does not have it, or does not let this token see it.
  void ask(
      const std::string& path, std::function<void(const Json&)> read,
      std::function<void()> failed = [] {}) const;

  struct Listing {
    std::string path;
    std::string key;  // of the array in each page; empty if the page is the array
    std::function<void(const Json&)> read_item;
    std::function<void()> done = [] {};
    /// Sees the first page. If it returns false, the listing ends there.
    std::function<bool(const Json&)> accepts = [](const Json&) { return true; };
    bool urgent = false;
  };
  void list(const Listing& listing, int page = 1) const;

  struct Download {
    enum class Outcome { received, gone, refused, failed };

    Outcome outcome = Outcome::received;
    std::string bytes;
  };
  /// The handler is called for a failure too.
  void download(const std::string& path, std::function<void(Download)> read) const;

 private:
  void throw_if_rate_limited(const HttpReply& reply) const;
  void throw_if_refused(const HttpReply& reply) const;
  /// Null after a failure, which is reported.
  std::unique_ptr<JsonDocument> document_in(const HttpReply& reply, const std::string& path) const;

  Pull& pull_;
  std::string root_;
};

}  // namespace overrun
