#pragma once

#include <optional>
#include <string>
#include <string_view>
#include "model/submission.hpp"

namespace overrun {

enum class FailureKind {
  unknown,
  timeout,
  assertion,
  exception,
  gpu,
  crash,
  not_run,
  infrastructure
};

/// What an error shows besides its kind. It decides how far equal signatures can be trusted.
struct Symptoms {
  bool full_disk = false;
  bool signal = false;
  bool bus_error = false;
  bool abort = false;  // of any sort
  bool mpi_abort = false;
  bool leak = false;
  bool launch_failure = false;  // on a GPU
};

/// Why a run failed, in a form that is equal for equal causes.
struct Signature {
  FailureKind kind = FailureKind::unknown;
  std::string text;  // users keep it in issue links, so it must not change between versions
  std::string line;  // as it stands in the output
  Symptoms symptoms;

  /// Whether equal texts point to one cause. All timeouts read alike, and do not.
  bool is_specific() const;
  /// Whether unrelated faults often end this way, as with a signal or a GPU error's bare name.
  bool is_generic() const;
  /// Whether a full disk is known to bring it about.
  bool can_follow_full_disk() const;
};

/// Finds the line that matters in a failed run's cleaned output. `detail` is the source's verdict.
Signature failure_signature(std::string_view output, std::string_view detail, bool timed_out);
Signature broken_job_signature(const SubmissionHeader& job);
/// For a test that CTest could not start. Empty for one that was disabled or skipped itself.
std::optional<Signature> not_run_signature(std::string_view detail);
/// Without paths, addresses, hosts, ranks and numbers.
std::string without_particulars(std::string_view line);
/// The GPU model that a text names, such as `V100`, or nothing.
std::string gpu_named_in(std::string_view text);

}  // namespace overrun
