#include "shell/loader.hpp"

#include "shell/keychain.hpp"
#include "widgets/words.hpp"
#include "workspace/sample.hpp"

namespace overrun::ui {

Loader::Loader(const WorkspaceOptions& own, Navigator& navigator)
    : own_{own.cache, own.policy}, navigator_(navigator) {
  constexpr std::chrono::milliseconds between_analyses{400};
  repeat_.setObjectName("repeat_timer");
  transfer_.setObjectName("transfer");
  connect(&repeat_, &QTimer::timeout, this, [this] {
    if (!transfer_.is_running() && session_ && session_->has_sources) sync_saved_sources();
  });
  // Results show as they arrive, but an analysis is never cut short by the next arrival.
  arrival_.setSingleShot(true);
  arrival_.setInterval(between_analyses);
  connect(&arrival_, &QTimer::timeout, this, [this] {
    if (analysis_.is_running()) return arrival_.start();
    show_arrivals();
  });
  connect(&transfer_, &Job::stored, this, [this] {
    if (!arrival_.isActive()) arrival_.start();
  });
  connect(&transfer_, &Job::failed, this, [this] {
    if (arrival_.isActive()) show_arrivals();
    adding_.reset();
  });
  for (const auto* job : {&transfer_, &editor_, &analysis_})
    connect(job, &Job::failed, this, [this](const QString& why) { Q_EMIT problems({why}); });
  connect(&navigator_, &Navigator::view_changed, this, &Loader::refresh);
}

void Loader::refresh() {
  arrival_.stop();
  analysis_.start(
      [options = shown(), view = navigator_.view()](const Observer& observer) {
        if (options.sample) load_sample(options, {.progress = observer.progress});
        return released_later(std::make_shared<const Session>(options, view, observer));
      },
      [this](SessionPtr session) {
        // While results are added, a later one may be of another project.
        if (!adding_ && !session->is_empty()) navigator_.settle_project(session->view.project);
        session_ = std::move(session);
        Q_EMIT session_changed();
      });
}

void Loader::show_arrivals() {
  if (adding_ && !std::exchange(has_arrivals_, true)) navigator_.go({}, {});
  refresh();
}

void Loader::load(const std::function<Outcome(Workspace&, const Observer&)>& work,
                  std::optional<NewProject> added) {
  if (transfer_.is_running())
    return Q_EMIT message(tr("Results are still coming in. Wait, or press Cancel."));
  adding_ = std::move(added);
  has_arrivals_ = false;
  Q_EMIT problems({});
  transfer_.start(
      [options = own_, work](const Observer& observer) {
        Workspace workspace(options);
        auto outcome = work(workspace, observer);
        return std::pair(outcome, project_of_newest_results(workspace));
      },
      [this](const std::pair<Outcome, std::string>& done) { finish(done.first, done.second); });
}

void Loader::finish(const Outcome& outcome, const std::string& newest_project) {
  QStringList failures;
  for (const auto& failure : outcome.failures) failures.append(qt(failure));
  Q_EMIT problems(failures);
  Q_EMIT message(qt(trim(outcome.summary + " " + join(outcome.notes, " ")))
                     .replace("--date", tr("“Plain logs” on the start page")));
  const auto added = std::exchange(adding_, std::nullopt);
  const bool brought_results = has_arrivals_ || arrival_.isActive() || failures.isEmpty();
  if (added && brought_results) {
    const auto project = added->name.empty() ? newest_project : added->name;
    const auto scope =
        ProjectSettings::scope_of(own_.cache.empty() ? default_cache_path() : own_.cache, project);
    auto settings = ProjectSettings::load(scope, false);
    if (added->settings.limit) settings.limit = added->settings.limit;
    if (added->settings.target.source) settings.target.source = added->settings.target.source;
    settings.save(scope);
    if (!has_arrivals_) navigator_.go({}, {.project = project});
  }
  refresh();
}

void Loader::import_paths(const QStringList& paths, const NewProject& project) {
  std::vector<Path> files;
  for (const auto& path : paths) files.emplace_back(path.toStdString());
  if (files.empty()) return;
  load(
      [files, project](Workspace& workspace, const Observer& observer) {
        const auto day = parse_day(project.night);
        if (!day && !project.night.empty())
          throw UsageError("'{}' is not a night as YYYY-MM-DD", project.night);
        const auto report =
            workspace.import(files, {project.name, project.build, "", day}, observer);
        return Outcome{report.summary(), report.notes, report.failures};
      },
      project);
}

void Loader::pull(const Pull& work, const std::optional<NewProject>& added) {
  keychain::read_all(this, [this, work, added](const keychain::Tokens& tokens) {
    SyncOptions options{.tokens = tokens};
    if (const int nights = navigator_.view().nights; nights > 0 && !added)
      options.days.days = nights;
    load(
        [work, options](Workspace& workspace, const Observer& observer) {
          const auto report = work(workspace, options, observer);
          return Outcome{report.summary(), report.notes, report.failures};
        },
        added);
  });
}

void Loader::add_address(const QString& address, const NewProject& project) {
  const Source source{.url = address.trimmed().toStdString(), .project = project.name};
  pull(
      [source](Workspace& workspace, const SyncOptions& options, const Observer& observer) {
        return sync_source(workspace, source, options, observer);
      },
      project);
}

void Loader::sync_saved_sources() {
  pull(sync_all, std::nullopt);
}

void Loader::fetch_output(const RunKey& key) {
  pull(
      [key](Workspace& workspace, const SyncOptions& options, const Observer& observer) {
        return overrun::fetch_output(workspace, key, options, observer);
      },
      std::nullopt);
}

void Loader::repeat_sync(int minutes) {
  repeat_.stop();
  if (minutes > 0) repeat_.start(std::chrono::minutes(minutes));
}

void Loader::edit(const std::function<QString(Workspace&)>& work) {
  if (editor_.is_running())
    return Q_EMIT message(tr("The last change is still being saved. Try again."));
  editor_.start(
      [options = shown(), work](const Observer&) {
        Workspace workspace(options);
        return work(workspace);
      },
      [this](const QString& summary) {
        Q_EMIT problems({});
        Q_EMIT message(summary);
        refresh();
      });
}

void Loader::save_settings(const ProjectSettings& settings) {
  settings.save(session_->scope);
  refresh();
}

}  // namespace overrun::ui
