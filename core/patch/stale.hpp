#pragma once

#include "base/files.hpp"
#include "model/run.hpp"

#include <map>
#include <set>

namespace overrun {

/// What a project's recent runs show to exist.
struct KnownTests {
  std::set<std::string> tests;
  /// For a test, the cases seen in any build.
  std::map<std::string, std::set<std::string>> cases;
  /// For a test, its complete logs: the patterns that each excluded, and the suites that it ran.
  struct Log {
    Names excluded;
    std::set<std::string> suites;

    auto operator<=>(const Log&) const = default;
  };
  std::map<std::string, std::set<Log>> logs;
  std::string places;  // the names of all builds and sites, in lower case

  void learn(const std::string& test, const CaseLog& log);
};

struct StaleEntry {
  std::string file;
  int line = 0;
  std::string test;
  std::string pattern;  // empty if the test itself is gone
  /// False where the entry itself may hide its target, or serves a system without results.
  bool certain = true;
};

/// Entries of a checkout's disable lists, in any style, that match no known test or case.
std::vector<StaleEntry> find_stale_entries(const Path& source, const KnownTests& known);

}  // namespace overrun
