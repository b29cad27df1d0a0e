#include "execute/timeline.hpp"

#include "execute/labels.hpp"

#include <fmt/core.h>

namespace overrun {

Timeline::Timeline(const Recording& recording, std::string name)
    : title(std::move(name)),
      started(recording.file().started),
      thinned_since(recording.file().thinned_since),
      events(recording.events().begin(), recording.events().end()) {
  for (const auto& entry : recording.entries()) {
    if (entry.open > 0 && !recording.is_finished()) {
      events.push_back({.start = entry.last_begin,
                        .length = recording.end() - entry.last_begin,
                        .entry = static_cast<std::uint32_t>(labels.size())});
    }
    labels.push_back({short_label(recording.label_of(entry)), entry.kind});
  }
}

std::vector<Timeline> timelines_of(const std::vector<Recording>& recordings,
                                   const std::string& title) {
  std::vector<Timeline> timelines;
  for (const auto& recording : recordings) {
    auto name = title;
    if (recordings.size() > 1) name += fmt::format(", process {}", timelines.size() + 1);
    timelines.emplace_back(recording, name);
  }
  return timelines;
}

}  // namespace overrun
