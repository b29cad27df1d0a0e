#pragma once

#include "shell/job.hpp"
#include "shell/navigator.hpp"
#include "shell/session.hpp"
#include "workspace/sync.hpp"

#include <QTimer>

namespace overrun::ui {

/// What the start page asks about new results. All of it may be left out.
struct NewProject {
  std::string name;
  ProjectSettings settings;
  // For files that name neither.
  std::string build;
  std::string night;
};

/// Brings results in, edits the cache and the policy, and makes a session for the current view.
/// All of it runs in jobs.
class Loader : public QObject {
  Q_OBJECT

 public:
  Loader(const WorkspaceOptions& own, Navigator& navigator);

  /// Null until the first analysis is done.
  const SessionPtr& session() const { return session_; }
  /// The user's own cache, and the one on show, which may be the sample's.
  const WorkspaceOptions& own() const { return own_; }
  WorkspaceOptions shown() const { return {own_.cache, own_.policy, navigator_.view().is_sample}; }
  const Job& transfer() const { return transfer_; }
  const Job& analysis() const { return analysis_; }

  void refresh();
  /// These two go to the new results as soon as some have arrived.
  void import_paths(const QStringList& paths, const NewProject& project = {});
  void add_address(const QString& address, const NewProject& project = {});
  void sync_saved_sources();
  void fetch_output(const RunKey& key);
  void cancel() { transfer_.cancel(); }
  /// 0 for never.
  void repeat_sync(int minutes);
  /// Runs a small edit, even during a sync. It returns what to tell the user.
  void edit(const std::function<QString(Workspace&)>& work);
  void save_settings(const ProjectSettings& settings);

 Q_SIGNALS:
  void session_changed();
  void message(const QString& text);
  /// None once the next piece of work has begun.
  void problems(const QStringList& lines);

 private:
  struct Outcome {
    std::string summary;
    Names notes;
    Names failures;
  };
  using Pull = std::function<PullReport(Workspace&, const SyncOptions&, const Observer&)>;

  void load(const std::function<Outcome(Workspace&, const Observer&)>& work,
            std::optional<NewProject> added);
  void pull(const Pull& work, const std::optional<NewProject>& added);
  void show_arrivals();
  void finish(const Outcome& outcome, const std::string& newest_project);

  WorkspaceOptions own_;
  Navigator& navigator_;
  SessionPtr session_;
  std::optional<NewProject> adding_;
  bool has_arrivals_ = false;
  QTimer arrival_;
  QTimer repeat_{this};
  Job transfer_{this};
  Job editor_{this};
  Job analysis_{this};
};

}  // namespace overrun::ui
