#pragma once

#include <functional>
#include "base/files.hpp"
#include "model/submission.hpp"

namespace overrun::test {

/// A seeded project of Trilinos's shape. Times are log-normal, with a median of 2 s in opt builds
/// and three times that in debug builds. Every hundredth test is a gtest program near the limit of
/// 600 s in debug builds, and every five hundredth fails from some night on.
struct LargeProject {
  int builds = 60;
  int tests = 2500;
  int nights = 365;
  int last_night = 364;  // projects of any length end on the same nights, with the same results
  /// The gtest programs have their output in debug builds on the last three nights.
  bool with_output = true;

  static std::string test_name(int test);
  Submission submission(int night, int build) const;
  void each_submission(const std::function<void(const Submission&)>& visit) const;
  std::size_t runs() const { return std::size_t{1} * builds * tests * nights; }

  void write_cache(const Path& file) const;
  /// As one reply to CDash's test query.
  void write_reply(const Path& file) const;
};

}  // namespace overrun::test
