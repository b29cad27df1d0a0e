#pragma once

#include "base/files.hpp"
#include "execute/trace_file.hpp"

#include <chrono>
#include <memory>
#include <span>
#include <vector>

namespace overrun {

/// What the tracer left of one process.
class Recording {
 public:
  /// Those in a folder, oldest first, of processes that were all gone at `ended`. Skips a file that
  /// is no trace, or that its program overwrote.
  static std::vector<Recording> read_all(const Path& folder,
                                         std::chrono::system_clock::time_point ended);

  const trace_file::Layout& file() const { return *file_; }
  std::span<const trace_file::Entry> entries() const {
    return std::span(file_->entries).first(file_->entry_count);
  }
  std::span<const trace_file::Event> events() const {
    return std::span(file_->events).first(file_->event_count);
  }
  std::string_view label_of(const trace_file::Entry& entry) const {
    return {file_->text.data() + entry.label_start, entry.label_size};
  }
  /// False after a crash or a kill.
  bool is_finished() const { return file_->finished > 0; }
  std::int64_t end() const { return end_; }

 private:
  bool is_whole() const;

  std::shared_ptr<const trace_file::Layout> file_;
  std::int64_t end_ = 0;
};

inline double from_nanoseconds(std::int64_t nanoseconds) {
  return std::max(static_cast<double>(nanoseconds), 0.0) / 1e9;
}

}  // namespace overrun
