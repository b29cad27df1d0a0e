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
  /// The value is null if the server does not have it.
  void ask(const std::string& path, std::function<void(const Json&)> read) const;

  struct Listing {
    std::string path;
    std::string key;  // of the array in each page; empty if the page is the array
    std::function<void(const Json&)> read_item;
    std::function<void()> done = [] {};
    /// Sees the first page. If it returns false, the listing ends there.
    std::function<bool(const Json&)> accepts = [](const Json&) { return true; };
    bool urgent = false;
  };
  void list(Listing listing, int page = 1) const;

  enum class File { log, artifact };
  /// The bytes are empty if the file has expired, or is an artifact that the token may not read.
  void download(const std::string& path, File kind, std::function<void(std::string)> read) const;

 private:
  void throw_if_all_would_fail(const HttpReply& reply) const;
  void ask_for_json(const std::string& path, bool urgent,
                    std::function<void(const Json&, const HttpReply&)> read) const;

  Pull& pull_;
  std::string root_;
};

}  // namespace overrun
