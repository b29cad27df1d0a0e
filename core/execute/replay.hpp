#pragma once

#include "base/files.hpp"
#include "base/progress.hpp"
#include "model/facets.hpp"
#include "model/replay.hpp"

namespace overrun {

struct Runner {
  std::string name;
  Path program;
};

struct ReplayRequest {
  std::string kernel;
  ReplaySubject subject;
  std::vector<Runner> runners;
  Names launcher;
  Names sizes;  // each `key=value`; `key=a,b,c` sweeps
  std::string matrix_file;
  std::string offsets = "int,size_t";
  double budget_seconds = 15;  // of sampling, for each runner and size
  int stall_seconds = 600;     // of silence, after which a runner is taken to hang
  bool cold = false;
};

struct ReplayReport {
  std::vector<Measurement> measurements;
  Names notes;
  Names failures;
  bool cancelled = false;
};

/// Runs each size on each runner in turn. What goes wrong in a runner is among the failures.
/// `update` gets all measurements so far, a few times a second.
ReplayReport replay(const ReplayRequest& request, const Observer& observer,
                    const std::function<void(const std::vector<Measurement>&)>& update);
/// Throws if the program is no working runner.
RunnerInfo ask_runner(const Runner& runner, const Names& launcher, const Observer& observer);

inline constexpr std::string_view stand_in_notice =
    "These kernels are Overrun's stand-ins, by default at the real tests' sizes. They are not the "
    "project's own code; trace runs that.";

Names kernel_names();
/// The kernel that stands in for a case's or a test's family, if any does.
std::optional<std::string> kernel_for(std::string_view name);
/// Why a runner's times say little about a case, if its backend or mode differs.
Names mismatches(const RunnerInfo& runner, const std::string& case_name, const Facets& build);
/// Sentences on int against size_t, and on ours against the baselines.
Names conclusions(const std::vector<Measurement>& measurements);

}  // namespace overrun
