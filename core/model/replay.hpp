#pragma once

#include <optional>
#include "base/text.hpp"
#include "base/time.hpp"

namespace overrun {

/// What a runner says that it is.
struct RunnerInfo {
  std::string backend;
  std::string device;
  std::string mode;  // debug or opt
  std::string toolchain;
  Names gpus;
};

/// The case that a replay stands in for. Any part may be empty.
struct ReplaySubject {
  std::string project;
  std::string build;
  std::string test;
  std::string case_name;
};

/// One variant of a kernel on one runner. It has a time only if it is verified.
struct Measurement {
  Instant started{};
  ReplaySubject subject;
  std::string runner;
  RunnerInfo ran_on;
  std::string kernel;
  std::string sizes;
  bool cold = false;
  std::string variant;
  std::string offset;
  bool is_baseline = false;
  bool verified = false;
  std::optional<double> seconds;  // the median, and its 95% interval
  std::optional<double> low;
  std::optional<double> high;
  int samples = 0;
  double bytes = 0;
  std::optional<double> megahertz;  // the lowest seen
  std::string throttling;
  std::string note;

  // These are not stored.
  bool is_running = false;
  bool failed_check = false;
  std::vector<double> sample_seconds;

  std::optional<double> gigabytes_per_second() const {
    return seconds > 0 && bytes > 0 ? std::optional(bytes / *seconds / 1e9) : std::nullopt;
  }
};

}  // namespace overrun
