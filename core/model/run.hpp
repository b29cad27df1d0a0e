#pragma once

#include "base/text.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace overrun {

// The cache stores the values of the enums in this file.

/// When two reports of one run disagree, the higher value wins: LastTest.log calls a skipped test
/// passed, and several formats call a timeout failed.
enum class Status : std::uint8_t { passed = 0, skipped = 1, failed = 2, timeout = 3 };
enum class CaseStatus : std::uint8_t { passed = 0, skipped = 1, failed = 2, interrupted = 3 };
enum class Framework : std::uint8_t {
  none = 0,
  gtest = 1,
  teuchos = 2,
  catch2_v2 = 3,
  catch2 = 4,
  doctest = 5,
  boost_test = 6,
};

std::string_view name_of(Status status);
std::string_view name_of(CaseStatus status);

struct CaseResult {
  std::string name;
  CaseStatus status = CaseStatus::passed;
  std::optional<double> seconds;
  std::string type;  // its type parameter, where the framework prints that apart from the name

  bool operator==(const CaseResult&) const = default;
};

/// A run's share of a program whose cases are dealt in turn to several tests.
struct Shard {
  int number = 1;  // from 1
  int count = 1;

  bool operator==(const Shard&) const = default;
};

/// What one run's output says about its cases.
struct CaseLog {
  Framework framework = Framework::none;
  std::vector<CaseResult> cases;  // in running order
  std::optional<std::string> filter;
  std::optional<int> announced;  // how many cases the program was about to run
  bool truncated = false;        // part of the output is missing, so absence proves nothing
  std::optional<Shard> shard;

  /// The case that was running when the program died.
  const CaseResult* interrupted() const;
  double finished_seconds() const;
  /// Whether one case was cut, and all else that ran has its time, so that the rest is that case's.
  bool accounts_for_the_rest() const;
};

/// One test in one submission, as a source reports it.
struct Run {
  std::string test;
  Status status = Status::passed;
  std::optional<double> seconds;
  bool retried = false;  // an earlier attempt; a later one is the verdict
  std::string detail;
  std::string labels;
  std::optional<int> processors;
  std::optional<double> limit;  // only where a log states it
  std::string command;
  std::optional<std::string> output;
  std::optional<std::int64_t> server_test;  // CDash's ids, for links and for fetching output
  std::optional<std::int64_t> server_build;
};

}  // namespace overrun
