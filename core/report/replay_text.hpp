#pragma once

#include "execute/conclusions.hpp"
#include "execute/replay.hpp"
#include "execute/stand_ins.hpp"
#include "execute/trace.hpp"

// Replays and traces in words.
namespace overrun {

inline constexpr std::string_view stand_in_notice =
    "Rows that name no library are Overrun's stand-ins, by default at the real tests' sizes. None "
    "says how long the real case takes; measure does.";

/// "1.03 ms".
std::string fine_seconds_text(double seconds);
/// With its interval.
std::string time_text(const Measurement& measurement);

std::string fault_text(const std::string& runner, const runner_fault::Any& fault);
/// Why it does not start. Empty if it does.
std::string problem_text(const ProbedRunner& probed);
std::string mismatch_text(const RunnerMismatch& mismatch);
/// Empty for no GPUs.
std::string unused_gpu_note(const Names& gpus);
/// What each runner among the measurements ran on.
Names runner_notes(const std::vector<Measurement>& measurements);
/// The conclusions, and then the warnings. `build` holds the facets of the case's build.
Names replay_notes(const std::vector<Measurement>& measurements, const Facets& build);

std::string_view name_of(TracedKernel::Kind kind);
std::string traced_name(const TracedKernel& kernel);
Names trace_notes(const Trace& trace);
Names trace_failures(const Trace& trace);

}  // namespace overrun
