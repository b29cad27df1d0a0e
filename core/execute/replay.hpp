#pragma once

#include "base/files.hpp"
#include "base/progress.hpp"
#include "execute/runner_fault.hpp"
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
  double budget_seconds = 15;  // for each runner and size
  int stall_seconds = 600;     // of silence, after which a runner is taken to hang
  bool cold = false;
};

struct RunnerFailure {
  std::string runner;
  runner_fault::Any fault;
};

struct ReplayResult {
  std::vector<Measurement> measurements;
  std::vector<RunnerFailure> failures;
  bool cancelled = false;
};

/// Runs each size on each runner in turn. What goes wrong in a runner is among the failures.
/// `update` gets all measurements so far, a few times a second.
ReplayResult replay(const ReplayRequest& request, const Observer& observer,
                    const std::function<void(const std::vector<Measurement>&)>& update);

struct ProbedRunner {
  Runner runner;
  RunnerInfo info;  // empty if it has a fault
  std::optional<runner_fault::Any> fault;
};

/// Starts the runner to ask what it is.
ProbedRunner probe_runner(const Runner& runner, const Names& launcher, const Observer& observer);

}  // namespace overrun
