#include "report/replay_records.hpp"
#include <cmath>

namespace overrun {

Record measurement_record(const Measurement& m) {
  return {{"kernel", m.kernel},
          {"variant", known(m.variant)},
          {"offset", known(m.offset)},
          {"backend", m.ran_on.backend},
          {"device", m.ran_on.device},
          {"seconds", m.seconds},
          {"low", m.low},
          {"high", m.high},
          {"time", known(time_text(m))},
          {"samples", m.samples},
          {"gigabytes_per_second", m.gigabytes_per_second()},
          {"verified", m.verified},
          {"baseline", m.is_baseline},
          {"sizes", m.sizes},
          {"cache", m.cold ? "cold" : "warm"},
          {"runner", m.runner},
          {"mode", m.ran_on.mode},
          {"toolchain", m.ran_on.toolchain},
          {"megahertz", m.megahertz},
          {"throttling", known(m.throttling)},
          {"note", known(m.note)},
          {"started", m.started},
          {"build", known(m.subject.build)},
          {"test", known(m.subject.test)},
          {"case", known(m.subject.case_name)}};
}

Record traced_record(const TracedKernel& kernel) {
  return {{"kernel", kernel.name},
          {"kind", kernel.kind},
          {"calls", kernel.calls},
          {"seconds", kernel.seconds},
          {"time", fine_seconds_text(kernel.seconds)},
          {"bytes", kernel.kind == "copy" ? Value(kernel.bytes) : Value()},
          {"finished", kernel.finished},
          {"label", known(kernel.label)}};
}

Record runner_record(const Runner& runner, const RunnerInfo& info, const std::string& problem) {
  return {{"name", runner.name},
          {"path", runner.program.string()},
          {"backend", known(info.backend)},
          {"device", known(info.device)},
          {"mode", known(info.mode)},
          {"toolchain", known(info.toolchain)},
          {"gpus", info.gpus},
          {"problem", known(problem)}};
}

std::string fine_seconds_text(double seconds) {
  if (seconds >= 100) return seconds_text(seconds);
  return seconds >= 1      ? fmt::format("{:.4g} s", seconds)
         : seconds >= 1e-3 ? fmt::format("{:.4g} ms", seconds * 1e3)
                           : fmt::format("{:.4g} µs", seconds * 1e6);
}

std::string time_text(const Measurement& m) {
  if (!m.seconds) return "";
  if (!m.low || !m.high) return fine_seconds_text(*m.seconds);
  return fmt::format("{} ±{:.1f}%", fine_seconds_text(*m.seconds),
                     100 * std::max(*m.high - *m.seconds, *m.seconds - *m.low) / *m.seconds);
}

}  // namespace overrun
