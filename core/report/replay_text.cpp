#include "report/replay_text.hpp"
#include <fmt/format.h>
#include <algorithm>
#include <set>

namespace overrun {
namespace {

/// Nothing for empty text.
std::string behind(std::string_view prefix, const std::string& text) {
  if (text.empty()) return "";
  return std::string(prefix) + text;
}

std::string fault_words(const runner_fault::ErrorMessage& error) {
  return error.text;
}

std::string fault_words(const runner_fault::StartedTwice&) {
  return "the launcher started it more than once; ask for one task";
}

std::string fault_words(const runner_fault::LostRecords&) {
  return "some of its records were lost";
}

std::string fault_words(const runner_fault::Hung& hung) {
  return fmt::format("it was silent for {} s{}, and was stopped as hung", hung.silent_seconds,
                     behind(" in ", hung.variant));
}

std::string fault_words(const runner_fault::NoRecords& fault) {
  const auto output = behind(": ", fault.last_lines);
  if (!fault.had_launcher) return "it is no Overrun runner" + output;
  return "no records came back; the launcher must wait for the job and pass its output on" + output;
}

std::string fault_words(const runner_fault::Died& died) {
  return "it " + died.end.text() + behind(" in ", died.variant) + behind(": ", died.end.last_lines);
}

std::string fault_words(const runner_fault::FailedCheck& fault) {
  const auto& failed = fault.measurement;
  return fmt::format("{} {} {} {}", failed.kernel, failed.variant, failed.offset, failed.note);
}

std::string offset_text(const OffsetRatio& ratio) {
  const auto measured = fmt::format("size_t takes {:.2f} ({:.2f} to {:.2f}) times as long as int",
                                    ratio.value, ratio.low, ratio.high);
  const auto margin = fmt::format("{:.0f}%", 100 * (least_offset_ratio - 1));
  switch (ratio.verdict) {
    case OffsetRatio::Verdict::matters: return measured + ", so the offset type matters";
    case OffsetRatio::Verdict::alike: return measured + ", so they are within " + margin;
    case OffsetRatio::Verdict::unclear:
      return measured + ", so it is unclear whether they differ by " + margin;
    case OffsetRatio::Verdict::too_few_samples: break;
  }
  return fmt::format("size_t takes {:.2f} times as long as int, from too few samples to tell",
                     ratio.value);
}

std::string conclusion_text(const ReplayConclusion& conclusion) {
  Names parts;
  if (const auto& ratio = conclusion.library_offsets)
    parts.push_back("in Kokkos Kernels, " + offset_text(*ratio));
  for (const auto& ratio : conclusion.offsets)
    parts.push_back((conclusion.library_offsets ? "in the stand-in, " : "") + offset_text(ratio));
  if (const auto& ratio = conclusion.baseline)
    parts.push_back(fmt::format("the stand-in has {:.2f} times the speed of {}", ratio->speed,
                                ratio->baseline));
  return fmt::format("{} on {} ({}): {}.", conclusion.runner, conclusion.device, conclusion.sizes,
                     join(parts, "; "));
}

/// Continues "the program died".
std::string where_it_ended(const std::vector<TracedKernel>& kernels) {
  Names running;
  bool outside = false;
  for (const auto& kernel : kernels) {
    if (kernel.finished || kernel.kind == TracedKernel::Kind::region) continue;
    if (kernel.kind == TracedKernel::Kind::outside) {
      outside = true;
    } else {
      running.push_back(kernel.name);
    }
  }
  if (!running.empty()) return " while running " + join(running, ", ");
  if (outside) return " outside any kernel";
  return "";
}

}  // namespace

std::string fine_seconds_text(double seconds) {
  if (seconds >= 100) return seconds_text(seconds);
  if (seconds >= 1) return fmt::format("{:.4g} s", seconds);
  if (seconds >= 1e-3) return fmt::format("{:.4g} ms", seconds * 1e3);
  return fmt::format("{:.4g} µs", seconds * 1e6);
}

std::string time_text(const Measurement& measurement) {
  if (!measurement.seconds) return "";
  const double median = *measurement.seconds;
  if (!measurement.low || !measurement.high) return fine_seconds_text(median);
  const double margin = std::max(*measurement.high - median, median - *measurement.low);
  return fmt::format("{} ±{:.1f}%", fine_seconds_text(median), 100 * margin / median);
}

std::string fault_text(const std::string& runner, const runner_fault::Any& fault) {
  return fmt::format("runner {}: {}", runner,
                     std::visit([](const auto& held) { return fault_words(held); }, fault));
}

std::string problem_text(const ProbedRunner& probed) {
  if (!probed.fault) return "";
  return fault_text(probed.runner.name, *probed.fault);
}

std::string mismatch_text(const RunnerMismatch& mismatch) {
  if (mismatch.setting == RunnerMismatch::Setting::backend)
    return fmt::format("The case ran on the {} backend, but this runner uses {}.", mismatch.of_case,
                       mismatch.of_runner);
  return fmt::format(
      "The case ran in {} mode, but this runner is built in {} mode; that alone can change times "
      "tenfold.",
      mismatch.of_case, mismatch.of_runner);
}

std::string unused_gpu_note(const Names& gpus) {
  if (gpus.empty()) return "";
  return fmt::format(
      "This machine has a GPU ({}), but none of these runners uses it. Build one against a Kokkos "
      "with CUDA: `overrun runner build PREFIX`.",
      join(gpus, ", "));
}

Names runner_notes(const std::vector<Measurement>& measurements) {
  Names notes;
  std::set<std::string> seen;
  for (const auto& measurement : measurements) {
    const auto& info = measurement.ran_on;
    if (seen.insert(measurement.runner).second)
      notes.push_back(fmt::format("{} ran {} on {}, in {} mode ({}).", measurement.runner,
                                  info.backend, info.device, info.mode, info.toolchain));
  }
  return notes;
}

Names replay_notes(const std::vector<Measurement>& measurements, const Facets& build) {
  Names notes;
  for (const auto& conclusion : conclusions(measurements))
    notes.push_back(conclusion_text(conclusion));
  for (const auto& measurement : measurements) {
    const auto warn_once = [&](const std::string& warning) {
      auto note = fmt::format("Warning, {}: {}", measurement.runner, warning);
      if (!has(notes, note)) notes.push_back(std::move(note));
    };
    for (const auto& mismatch :
         mismatches(measurement.ran_on, measurement.subject.case_name, build))
      warn_once(mismatch_text(mismatch));
    if (!measurement.throttling.empty())
      warn_once("The GPU was throttled: " + measurement.throttling + ".");
  }
  return notes;
}

std::string_view name_of(TracedKernel::Kind kind) {
  switch (kind) {
    case TracedKernel::Kind::kernel: return "kernel";
    case TracedKernel::Kind::kokkos: return "kokkos";
    case TracedKernel::Kind::copy: return "copy";
    case TracedKernel::Kind::allocation: return "allocation";
    case TracedKernel::Kind::wait: return "wait";
    case TracedKernel::Kind::region: return "region";
    case TracedKernel::Kind::outside: return "outside";
  }
  return "";
}

std::string traced_name(const TracedKernel& kernel) {
  if (kernel.kind == TracedKernel::Kind::outside) return "(outside any kernel)";
  return kernel.name;
}

Names trace_notes(const Trace& trace) {
  if (trace.processes <= 1) return {};
  return {fmt::format("Times are summed over {} processes.", trace.processes)};
}

Names trace_failures(const Trace& trace) {
  Names failures;
  if (!trace.end.succeeded())
    failures.push_back("the program " + trace.end.text() + where_it_ended(trace.kernels));
  if (trace.processes == 0 && !trace.end.stopped)
    failures.emplace_back(
        "the tracer was never loaded: the program did not initialize Kokkos, its Kokkos was built "
        "without Kokkos_ENABLE_LIBDL, or it ran where our files are not shared");
  if (trace.unknown_case) failures.push_back("the program has no case " + *trace.unknown_case);
  return failures;
}

}  // namespace overrun
