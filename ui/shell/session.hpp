#pragma once

#include "advice/follow_up.hpp"
#include "shell/project_settings.hpp"
#include "shell/view.hpp"
#include "workspace/exploration.hpp"
#include "workspace/failures.hpp"
#include "workspace/findings.hpp"

#include <mutex>

namespace overrun::ui {

/// What the window shows at one moment, of one project. Workers and widgets share it; nothing
/// changes it.
class Session {
 public:
  /// Reads and analyses the cache. For a worker.
  Session(WorkspaceOptions from, View selected, const Observer& observer);

  // Each of these is found on first use, as it reads much more. For a worker.
  std::shared_ptr<const Failures> failures(const Observer& observer) const;
  std::shared_ptr<const HeatMap> heat_map(const Observer& observer) const;

  bool is_empty() const { return projects.empty(); }
  /// Not for an empty session.
  const History& history() const { return findings.surveys.front().history; }
  const Advice* advice_for(const std::string& test, const std::string& build) const {
    return findings.advice_for(view.project, test, build);
  }
  /// Null if the test was not read, or has no runs.
  const TestHistory* test_named(const std::string& test) const;
  /// The time from which a pass is near the limit.
  std::optional<double> near_seconds(const Risk& risk) const;
  /// Without the start that all builds share.
  QString short_build(const std::string& build) const;
  QString with_short_builds(const std::string& sentence) const;
  /// Empty if the repository is not known.
  std::string commit_address(const std::string& id) const;

  WorkspaceOptions options;
  View view;  // with its project
  Filter filter;
  Path cache;
  QString scope;  // of its settings
  ProjectSettings settings;
  Policy policy;
  Names projects;  // all, whatever the view
  Findings findings;
  std::vector<FollowUp> follow_ups;
  std::optional<Instant> synced;
  bool has_sources = false;
  bool selects_results = false;

 private:
  std::string build_prefix_;
  std::string repository_;
  mutable std::mutex failures_mutex_;
  mutable std::shared_ptr<const Failures> failures_;
  mutable std::mutex map_mutex_;
  mutable std::shared_ptr<const HeatMap> map_;
};

using SessionPtr = std::shared_ptr<const Session>;

}  // namespace overrun::ui
