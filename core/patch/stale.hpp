#pragma once

#include "model/files.hpp"
#include "model/text.hpp"

#include <map>
#include <set>

namespace overrun {

/// What a project's recent runs show to exist.
struct KnownTests {
  std::set<std::string> tests;
  /// For a test, the cases seen in any build. Only for tests that have a complete log.
  std::map<std::string, std::set<std::string>> cases;
  /// For a test, the patterns that all its complete logs were filtered by.
  std::map<std::string, Names> always_excluded;
};

struct StaleEntry {
  std::string file;
  int line = 0;
  std::string test;
  std::string pattern;  // empty if the test itself is gone
  /// False where the entry itself would hide its target from every run known.
  bool certain = true;
};

/// Entries of a checkout's disable lists, in any style, that match no known test or case.
std::vector<StaleEntry> find_stale_entries(const Path& source, const KnownTests& known);

}  // namespace overrun
