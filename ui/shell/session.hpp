#pragma once

#include <QStringList>
#include <functional>
#include <mutex>
#include "workspace/failures.hpp"
#include "workspace/findings.hpp"

namespace overrun::ui {

/// What the window shows at one moment. Workers and widgets share it; nothing changes it.
class Session {
 public:
  /// Reads and analyses the cache. For a worker.
  Session(WorkspaceOptions from, Filter selected, std::string selected_text, Tests tests,
          const Observer& observer);

  /// Found on first use, since they read all history. For a worker.
  std::shared_ptr<const Failures> failures(const Observer& observer) const;
  /// Of the selected projects, the one with the most submissions.
  std::string main_project() const;
  /// Without the start that all builds of its project share.
  std::string short_build(const std::string& project, const std::string& build) const;

  WorkspaceOptions options;
  Filter filter;
  std::string filter_text;
  Path cache;
  Names projects;  // all, whatever the filter
  Findings findings;
  Names notes;
  bool is_sample = false;
  bool selects_results = false;

 private:
  std::map<std::string, std::string> build_prefixes_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Failures> failures_;
};

using SessionPtr = std::shared_ptr<const Session>;

}  // namespace overrun::ui
