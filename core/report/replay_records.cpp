#include "report/replay_records.hpp"
#include "report/replay_text.hpp"

namespace overrun {

Record measurement_record(const Measurement& measurement) {
  return {{"kernel", measurement.kernel},
          {"variant", known(measurement.variant)},
          {"offset", known(measurement.offset)},
          {"backend", measurement.ran_on.backend},
          {"device", measurement.ran_on.device},
          {"seconds", measurement.seconds},
          {"low", measurement.low},
          {"high", measurement.high},
          {"time", known(time_text(measurement))},
          {"samples", measurement.samples},
          {"gigabytes_per_second", measurement.gigabytes_per_second()},
          {"verified", measurement.verified},
          {"baseline", measurement.is_baseline},
          {"sizes", measurement.sizes},
          {"cache", measurement.cold ? "cold" : "warm"},
          {"runner", measurement.runner},
          {"mode", measurement.ran_on.mode},
          {"toolchain", measurement.ran_on.toolchain},
          {"megahertz", measurement.megahertz},
          {"throttling", known(measurement.throttling)},
          {"note", known(measurement.note)},
          {"started", measurement.started},
          {"build", known(measurement.subject.build)},
          {"test", known(measurement.subject.test)},
          {"case", known(measurement.subject.case_name)}};
}

Record traced_record(const TracedKernel& kernel) {
  Value bytes;
  if (kernel.kind == TracedKernel::Kind::copy) bytes = kernel.bytes;
  return {{"kernel", traced_name(kernel)},
          {"kind", name_of(kernel.kind)},
          {"calls", kernel.calls},
          {"seconds", kernel.seconds},
          {"time", fine_seconds_text(kernel.seconds)},
          {"bytes", bytes},
          {"finished", kernel.finished},
          {"label", known(kernel.label)},
          {"gpu_seconds", kernel.gpu_seconds > 0 ? Value(kernel.gpu_seconds) : Value()}};
}

Record runner_record(const ProbedRunner& probed) {
  const auto& info = probed.info;
  return {{"name", probed.runner.name},
          {"path", probed.runner.program.string()},
          {"backend", known(info.backend)},
          {"device", known(info.device)},
          {"mode", known(info.mode)},
          {"toolchain", known(info.toolchain)},
          {"gpus", info.gpus},
          {"problem", known(problem_text(probed))}};
}

}  // namespace overrun
