#include "report/timeline_json.hpp"

#include "base/encoding.hpp"
#include "formats/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace overrun {
namespace {

std::string microseconds_text(std::int64_t nanoseconds) {
  return fmt::format("{:.3f}", static_cast<double>(std::max<std::int64_t>(nanoseconds, 0)) / 1e3);
}

/// Viewers take the numbers for those of real threads, which no two processes share.
std::uint64_t thread_number(std::size_t process, std::uint32_t track) {
  constexpr std::uint64_t numbers_for_a_process = 2000;
  constexpr std::uint64_t first_of_gpu = numbers_for_a_process / 2;
  const auto place = track % trace_file::first_gpu_track % first_of_gpu;
  return process * numbers_for_a_process + place +
         (track >= trace_file::first_gpu_track ? first_of_gpu : 0);
}

std::string track_name(std::uint32_t track) {
  if (track < trace_file::first_gpu_track) return fmt::format("host thread {}", track + 1);
  return fmt::format("GPU stream {}", track - trace_file::first_gpu_track);
}

std::string name_event(std::string_view of, std::uint64_t process, std::uint64_t thread,
                       const std::string& name) {
  return fmt::format(R"({{"ph":"M","name":"{}_name","pid":{},"tid":{},"args":{{"name":{}}}}})", of,
                     process, thread, json_string(repair_utf8(name)));
}

void add_process_events(const Timeline& timeline, std::size_t number, std::int64_t origin,
                        Names& events) {
  constexpr std::array<const char*, trace_file::kind_count> categories{
      "kernel", "copy", "allocation", "wait", "region"};
  const auto process = thread_number(number, 0);
  const auto shift = timeline.started - origin;
  events.push_back(name_event("process", process, process, timeline.title));
  Names names;
  for (const auto& label : timeline.labels) names.push_back(json_string(repair_utf8(label.name)));
  std::set<std::uint32_t> tracks;
  for (const auto& event : timeline.events) {
    const auto thread = thread_number(number, event.track);
    if (tracks.insert(event.track).second)
      events.push_back(name_event("thread", process, thread, track_name(event.track)));
    events.push_back(fmt::format(
        R"({{"ph":"X","name":{},"cat":"{}","pid":{},"tid":{},"ts":{},"dur":{}}})",
        names[event.entry], categories[static_cast<std::size_t>(timeline.labels[event.entry].kind)],
        process, thread, microseconds_text(shift + event.start), microseconds_text(event.length)));
  }
  if (timeline.thinned_since == 0) return;
  events.push_back(fmt::format(
      R"({{"ph":"i","s":"p","name":"from here on, short calls are left out","pid":{0},"tid":{0},"ts":{1}}})",
      process, microseconds_text(shift + timeline.thinned_since)));
}

}  // namespace

std::string timeline_json(const std::vector<Timeline>& timelines) {
  Names events;
  for (std::size_t i = 0; i < timelines.size(); ++i)
    add_process_events(timelines[i], i + 1, timelines.front().started, events);
  return "{\"traceEvents\":[\n" + join(events, ",\n") + "\n]}\n";
}

}  // namespace overrun
