#pragma once

#include "sources/cdash/cdash_api.hpp"

#include <functional>
#include <map>

namespace overrun {

/// Whether the reply says that the server no longer has what was asked for.
inline bool is_gone(const HttpReply& reply) {
  return reply.status == 404 || reply.status == 400 || reply.status == 410;
}

/// Counts what went wrong, since a line for each of 500 requests would help nobody.
class ProblemCounter {
 public:
  ProblemCounter(const CdashApi& api, std::string noun)
      : api_(api), report_(api.pull().report), noun_(std::move(noun)) {}

  /// A handler that calls `read` and then, if that returns true, `keep`. A bad reply is counted,
  /// and the other requests go on.
  std::function<void(HttpReply&)> guard(std::function<bool(HttpReply&)> read,
                                        std::function<void()> keep) {
    return [this, read = std::move(read), keep = std::move(keep)](HttpReply& reply) {
      try {
        if (!read(reply)) return;
      } catch (const Error& error) {
        count_error(reply, error.what());
        return;
      }
      keep();
    };
  }

  /// Counts a "not found". Returns whether that is final: CDash says the same to a bad token.
  bool count_gone() {
    if (api_.has_seen_project()) {
      ++unavailable_["the server no longer has it"];
      return true;
    }
    ++unavailable_["either the server no longer has it, or " + access_advice(api_.pull())];
    return false;
  }

  void report() const {
    for (const auto& [why, count] : unavailable_)
      report_.note(fmt::format("Skipped {}: {}", counted(count, noun_), why));
    for (const auto& [why, count] : failed_)
      report_.failures.push_back(fmt::format("{}: {}", counted(count, noun_), why));
  }

 private:
  /// What may pass fails the sync, so that it is run again. A call that is off stays off.
  void count_error(const HttpReply& reply, const std::string& why) {
    const bool may_pass =
        reply.status == 0 || reply.status == 429 || (reply.status >= 500 && reply.status != 501);
    if (may_pass) {
      ++failed_[why];
    } else {
      ++unavailable_[why];
    }
  }

  const CdashApi& api_;
  PullReport& report_;
  std::string noun_;
  std::map<std::string, std::size_t> unavailable_;
  std::map<std::string, std::size_t> failed_;
};

}  // namespace overrun
