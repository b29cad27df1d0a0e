#include "execute/trace_totals.hpp"
#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include "execute/trace_file.hpp"

namespace overrun {
namespace {

double to_seconds(std::int64_t nanoseconds) {
  return std::max(static_cast<double>(nanoseconds), 0.0) / 1e9;
}

/// Null if the file is no trace.
std::unique_ptr<trace_file::Layout> read_trace_file(const Path& path) {
  const auto bytes = read_bytes(path, 2 * sizeof(trace_file::Layout));
  if (bytes.size() != sizeof(trace_file::Layout)) return nullptr;
  auto file = std::make_unique<trace_file::Layout>();
  std::memcpy(file.get(), bytes.data(), bytes.size());
  if (file->magic != trace_file::magic || file->entry_count > trace_file::most_entries)
    return nullptr;
  return file;
}

TracedKernel::Kind kind_of(const trace_file::Entry& entry, const std::string& label) {
  if (entry.kind == trace_file::Kind::copy) return TracedKernel::Kind::copy;
  if (label.starts_with("Kokkos::")) return TracedKernel::Kind::kokkos;
  return TracedKernel::Kind::kernel;
}

}  // namespace

void TraceTotals::add(const Path& path, std::chrono::system_clock::time_point ended) {
  const auto file = read_trace_file(path);
  if (!file) return;
  ++processes_;
  auto end = file->finished;
  if (end <= 0) end = std::chrono::nanoseconds(ended.time_since_epoch()).count() - file->started;

  bool busy_at_end = false;
  bool a_call_threw = false;
  std::int64_t in_ended_calls = 0;
  for (const auto& entry : std::span(file->entries).first(file->entry_count)) {
    if (std::size_t{entry.label_start} + entry.label_size > file->text.size())
      continue;  // the program overwrote it
    const std::string label(file->text.data() + entry.label_start, entry.label_size);
    auto& total = by_label_[label];
    total.kind = kind_of(entry, label);
    total.calls += entry.calls;
    total.bytes += static_cast<double>(entry.bytes);
    total.seconds += to_seconds(entry.nanoseconds);
    in_ended_calls += entry.nanoseconds;
    if (entry.open <= 0) continue;
    // Kokkos reports no end for a call that throws. Once it is finalized, none still runs.
    if (file->finished != 0) {
      a_call_threw = true;
      continue;
    }
    total.seconds += to_seconds(end - entry.last_begin);
    total.finished = false;
    busy_at_end = true;
  }

  if (busy_at_end) end = file->busy_since;
  // After a call that threw, the tracer takes the rest of the run for busy.
  const auto busy = a_call_threw ? in_ended_calls : file->busy;
  outside_.seconds += to_seconds(end - busy);
  outside_.finished &= file->finished > 0 || busy_at_end;
}

std::vector<TracedKernel> TraceTotals::ranked() const {
  if (processes_ == 0) return {};
  std::vector<TracedKernel> kernels{outside_};
  std::map<std::string, int> uses_of_name;
  for (const auto& [label, total] : by_label_) {
    auto& kernel = kernels.emplace_back(total);
    kernel.label = label;
    kernel.name = kernel.kind == TracedKernel::Kind::copy ? one_line(label) : short_label(label);
    const int uses = ++uses_of_name[kernel.name];
    if (uses > 1) kernel.name += fmt::format(" #{}", uses);
  }
  std::ranges::stable_sort(kernels, {}, [](const TracedKernel& kernel) {
    return std::pair(kernel.finished, -kernel.seconds);
  });
  return kernels;
}

}  // namespace overrun
