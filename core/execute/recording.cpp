#include "execute/recording.hpp"

#include <algorithm>
#include <cstring>

namespace overrun {

bool Recording::is_whole() const {
  if (file_->magic != trace_file::magic || file_->entry_count > trace_file::most_entries ||
      file_->event_count > trace_file::most_events)
    return false;
  const auto has_label = [&](const trace_file::Entry& entry) {
    return std::size_t{entry.label_start} + entry.label_size <= file_->text.size() &&
           static_cast<std::size_t>(entry.kind) < trace_file::kind_count;
  };
  const auto has_entry = [&](const trace_file::Event& event) {
    return event.entry < file_->entry_count;
  };
  return std::ranges::all_of(entries(), has_label) && std::ranges::all_of(events(), has_entry);
}

std::vector<Recording> Recording::read_all(const Path& folder,
                                           std::chrono::system_clock::time_point ended) {
  std::vector<Recording> all;
  for (const auto& item : std::filesystem::directory_iterator(folder)) {
    const auto bytes = read_bytes(item, 2 * sizeof(trace_file::Layout));
    if (bytes.size() != sizeof(trace_file::Layout)) continue;
    auto file = std::make_shared<trace_file::Layout>();
    std::memcpy(file.get(), bytes.data(), bytes.size());
    Recording recording;
    recording.file_ = file;
    recording.end_ = file->finished;
    if (!recording.is_finished())
      recording.end_ = std::chrono::nanoseconds(ended.time_since_epoch()).count() - file->started;
    if (recording.is_whole()) all.push_back(std::move(recording));
  }
  std::ranges::sort(all, {}, [](const Recording& recording) { return recording.file().started; });
  return all;
}

}  // namespace overrun
