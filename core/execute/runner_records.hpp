#pragma once

#include "execute/runner_fault.hpp"
#include "model/replay.hpp"

namespace overrun {

/// Reads a runner's output as it comes. Lines that are no records, such as a launcher's, are
/// skipped.
class RunnerRecords {
 public:
  /// Each variant starts as a copy of `common`.
  explicit RunnerRecords(Measurement common) : common_(std::move(common)) {}

  /// Whether the line was a record.
  bool read(std::string_view line);

  const RunnerInfo& info() const { return common_.ran_on; }
  const std::vector<Measurement>& measurements() const { return measurements_; }
  bool is_complete() const { return complete_; }
  const std::optional<runner_fault::Any>& fault() const { return fault_; }
  /// The variant that was being checked when the records ended, if any.
  const std::string& running() const { return running_; }

 private:
  Measurement common_;
  std::vector<Measurement> measurements_;
  bool complete_ = false;
  std::optional<runner_fault::Any> fault_;
  std::string running_;
};

}  // namespace overrun
