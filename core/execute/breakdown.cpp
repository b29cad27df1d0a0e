#include "execute/breakdown.hpp"

#include "execute/labels.hpp"

#include <algorithm>
#include <map>

namespace overrun {
namespace {

/// Real tests that are slow through their launches take 8 to 220 microseconds for each.
constexpr double short_kernel_seconds = 1e-3;
constexpr std::int64_t many_launches = 200;
/// The smaller ones of each kind are summed.
constexpr std::size_t most_names_of_a_kind = 100;

using Entries = std::vector<trace_file::Entry>;

/// The entries, with the call that a crash or a kill cut short.
Entries entries_until_the_end(const Recording& recording) {
  Entries entries(recording.entries().begin(), recording.entries().end());
  const auto& file = recording.file();
  if (recording.is_finished() || file.outermost >= entries.size()) return entries;
  auto& cut = entries[file.outermost];
  const auto length = recording.end() - cut.last_begin;
  cut.own += length;
  // A kernel that never ends has no record, and the program then stands in whatever waits for it.
  if (file.kernels_timed < file.kernels_launched && file.last_kernel < entries.size()) {
    cut.behind_kernels += length;
    entries[file.last_kernel].on_gpu += length;
  }
  return entries;
}

/// Empty for a region's own time, which is host code, and for waiting.
std::optional<Activity::Kind> activity_kind(const trace_file::Entry& entry, std::string_view label,
                                            bool has_gpu_times) {
  switch (entry.kind) {
    case trace_file::Kind::copy: return Activity::Kind::copy;
    case trace_file::Kind::allocation: return Activity::Kind::allocation;
    case trace_file::Kind::wait: return std::nullopt;
    case trace_file::Kind::region:
      // Kokkos Kernels marks its calls to a vendor's library so. CUPTI would see the kernels
      // inside.
      if (!has_gpu_times && contains(label, "[TPL_")) return Activity::Kind::kernel;
      return std::nullopt;
    case trace_file::Kind::kernel: break;
  }
  if (label.starts_with("Kokkos::View::initialization") ||
      label.starts_with("Kokkos::View::destruction"))
    return Activity::Kind::allocation;
  return Activity::Kind::kernel;
}

/// The times of one process, from which the activities follow.
class ProcessTimes {
 public:
  explicit ProcessTimes(const Recording& recording) {
    const bool has_gpu_times = recording.file().has_gpu_times != 0;
    for (const auto& entry : entries_until_the_end(recording)) {
      const auto label = recording.label_of(entry);
      if (entry.calls == 0) continue;
      if (entry.kind == trace_file::Kind::region)
        add({Activity::Kind::region, short_label(label), entry.calls,
             from_nanoseconds(entry.nanoseconds)},
            0);
      if (entry.kind == trace_file::Kind::wait) waiting_ += from_nanoseconds(entry.own);
      if (const auto kind = activity_kind(entry, label, has_gpu_times))
        add_entry(entry, *kind, label);
    }
  }

  std::vector<Activity> activities(double seconds) const {
    // Kernels that outlasted their launch, and that no fence waited for, ran during later calls.
    const double hidden = std::clamp(after_launch_ - waiting_, 0.0, behind_kernels_);
    std::vector<Activity> all;
    double in_kernels = 0;
    for (const auto& [key, row] : rows_) {
      auto& activity = all.emplace_back(row.activity);
      if (row.behind_kernels > 0) activity.seconds -= hidden * row.behind_kernels / behind_kernels_;
      if (activity.kind == Activity::Kind::kernel) in_kernels += activity.seconds;
    }
    if (const double rest = launching_ + waiting_ + hidden - in_kernels;
        has_gpu_kernels_ && rest > 0)
      all.push_back({.kind = Activity::Kind::launching, .seconds = rest});
    const double counted = Breakdown{all}.total_seconds();
    all.push_back({.kind = Activity::Kind::host, .seconds = std::max(seconds - counted, 0.0)});
    return all;
  }

 private:
  struct Row {
    Activity activity;
    double behind_kernels = 0;
  };

  void add_entry(const trace_file::Entry& entry, Activity::Kind kind, std::string_view label) {
    if (entry.own <= 0 && entry.on_gpu <= 0) return;  // it ran only inside copies
    Activity activity{kind, short_label(label), entry.calls, from_nanoseconds(entry.own),
                      static_cast<double>(entry.bytes)};
    if (kind != Activity::Kind::kernel)
      return add(activity, from_nanoseconds(entry.behind_kernels));
    launching_ += activity.seconds;
    if (entry.on_gpu > 0) {
      has_gpu_kernels_ = true;
      after_launch_ += from_nanoseconds(entry.on_gpu - entry.own);
      activity.seconds = from_nanoseconds(entry.on_gpu);
    }
    add(activity, 0);
  }

  /// The instantiations of one functor have one short name, and are summed.
  void add(const Activity& activity, double behind_kernels) {
    auto& row = rows_[{activity.kind, activity.name}];
    row.activity = {activity.kind, activity.name, row.activity.calls + activity.calls,
                    row.activity.seconds + activity.seconds, row.activity.bytes + activity.bytes};
    row.behind_kernels += behind_kernels;
    behind_kernels_ += behind_kernels;
  }

  std::map<std::pair<Activity::Kind, std::string>, Row> rows_;
  double launching_ = 0;       // the host's time in the calls that launch kernels
  double waiting_ = 0;         // and in fences
  double after_launch_ = 0;    // by how much the GPU's times exceed those calls
  double behind_kernels_ = 0;  // copies and allocations that may have waited for kernels
  bool has_gpu_kernels_ = false;
};

std::vector<Activity> longest_first(std::vector<Activity> all) {
  std::ranges::stable_sort(all, std::greater(), &Activity::seconds);
  std::vector<Activity> kept;
  std::map<Activity::Kind, std::size_t> counts;
  std::map<Activity::Kind, Activity> rests;
  for (auto& activity : all) {
    if (++counts[activity.kind] <= most_names_of_a_kind) {
      kept.push_back(std::move(activity));
    } else if (activity.kind != Activity::Kind::region) {
      auto& rest = rests[activity.kind];
      rest = {activity.kind, "", rest.calls + activity.calls, rest.seconds + activity.seconds,
              rest.bytes + activity.bytes};
    }
  }
  for (const auto& [kind, rest] : rests) kept.push_back(rest);
  return kept;
}

}  // namespace

LimitedBy find_bottleneck(const Breakdown& breakdown) {
  const double host =
      breakdown.seconds_in(Activity::Kind::host) + breakdown.seconds_in(Activity::Kind::allocation);
  const double copies = breakdown.seconds_in(Activity::Kind::copy);
  const double kernels = breakdown.kernel_seconds();
  if (host >= std::max(copies, kernels)) return LimitedBy::host;
  if (copies >= kernels) return LimitedBy::copies;
  double in_long_kernels = 0;
  for (const auto& activity : breakdown.activities) {
    if (activity.kind == Activity::Kind::kernel &&
        activity.seconds >= short_kernel_seconds * static_cast<double>(activity.calls))
      in_long_kernels += activity.seconds;
  }
  const bool are_short = 2 * in_long_kernels < kernels;
  return are_short && breakdown.launches() >= many_launches ? LimitedBy::launches
                                                            : LimitedBy::kernel;
}

std::optional<Breakdown> break_down(const std::vector<Recording>& recordings, double seconds) {
  std::optional<Breakdown> busiest;
  for (const auto& recording : recordings) {
    Breakdown own{.activities = ProcessTimes(recording).activities(seconds),
                  .has_gpu_times = recording.file().has_gpu_times != 0,
                  .processes = static_cast<int>(recordings.size())};
    if (!busiest ||
        own.seconds_in(Activity::Kind::host) < busiest->seconds_in(Activity::Kind::host))
      busiest = std::move(own);
  }
  if (!busiest) return std::nullopt;
  busiest->limited_by = find_bottleneck(*busiest);
  busiest->activities = longest_first(std::move(busiest->activities));
  return busiest;
}

}  // namespace overrun
