#include "execute/trace_totals.hpp"

#include "execute/labels.hpp"

#include <algorithm>
#include <map>

namespace overrun {
namespace {

using TotalsByLabel = std::map<std::pair<std::string, TracedKernel::Kind>, TracedKernel>;

TracedKernel::Kind kind_of(const trace_file::Entry& entry, const std::string& label) {
  switch (entry.kind) {
    case trace_file::Kind::copy: return TracedKernel::Kind::copy;
    case trace_file::Kind::allocation: return TracedKernel::Kind::allocation;
    case trace_file::Kind::wait: return TracedKernel::Kind::wait;
    case trace_file::Kind::region: return TracedKernel::Kind::region;
    case trace_file::Kind::kernel: break;
  }
  return label.starts_with("Kokkos::") ? TracedKernel::Kind::kokkos : TracedKernel::Kind::kernel;
}

void add_process(const Recording& recording, TotalsByLabel& totals, TracedKernel& outside) {
  bool busy_at_end = false;
  bool a_call_threw = false;
  std::int64_t in_ended_calls = 0;
  for (const auto& entry : recording.entries()) {
    if (entry.calls == 0) continue;
    const std::string label(recording.label_of(entry));
    const auto kind = kind_of(entry, label);
    const bool is_call = kind != TracedKernel::Kind::region;
    auto& total = totals[{label, kind}];
    total.calls += entry.calls;
    total.bytes += static_cast<double>(entry.bytes);
    // Nothing fences a kernel that Kokkos did not launch.
    total.seconds += from_nanoseconds(std::max(entry.nanoseconds, entry.on_gpu));
    total.gpu_seconds += from_nanoseconds(entry.on_gpu);
    if (is_call) in_ended_calls += entry.nanoseconds;
    if (entry.open <= 0) continue;
    // Kokkos reports no end for a call that throws. Once it is finalized, none still runs.
    if (recording.is_finished()) {
      a_call_threw |= is_call;
      continue;
    }
    total.seconds += from_nanoseconds(recording.end() - entry.last_begin);
    total.finished = false;
    busy_at_end |= is_call;
  }

  const auto& file = recording.file();
  const auto end = busy_at_end ? file.busy_since : recording.end();
  // After a call that threw, the tracer takes the rest of the run for busy.
  const auto busy = a_call_threw ? in_ended_calls : file.busy;
  outside.seconds += from_nanoseconds(end - file.counted_since - busy);
  outside.finished &= recording.is_finished() || busy_at_end;
}

}  // namespace

std::vector<TracedKernel> traced_kernels(const std::vector<Recording>& recordings) {
  if (recordings.empty()) return {};
  TotalsByLabel totals;
  TracedKernel outside;
  for (const auto& recording : recordings) add_process(recording, totals, outside);

  std::vector<TracedKernel> kernels{outside};
  std::map<std::pair<std::string, bool>, int> uses_of_name;
  for (const auto& [key, total] : totals) {
    auto& kernel = kernels.emplace_back(total);
    std::tie(kernel.label, kernel.kind) = key;
    kernel.name = kernel.kind == TracedKernel::Kind::copy ? one_line(kernel.label)
                                                          : short_label(kernel.label);
    const int uses = ++uses_of_name[{kernel.name, kernel.kind == TracedKernel::Kind::region}];
    if (uses > 1) kernel.name += fmt::format(" #{}", uses);
  }
  std::ranges::stable_sort(kernels, {}, [](const TracedKernel& kernel) {
    return std::tuple(kernel.finished,
                      !kernel.finished && kernel.kind == TracedKernel::Kind::region,
                      -kernel.seconds);
  });
  return kernels;
}

}  // namespace overrun
