#include "workspace/sync.hpp"

#include "advice/followup_outputs.hpp"
#include "advice/output_ranking.hpp"
#include "cache/outputs.hpp"
#include "cache/records.hpp"
#include "sources/access.hpp"
#include "sources/cdash/cdash_commits.hpp"
#include "sources/cdash/cdash_outputs.hpp"
#include "sources/cdash/resolve_link.hpp"
#include "sources/github/github_runs.hpp"
#include "sources/gitlab/gitlab_pipelines.hpp"
#include "sources/jenkins/jenkins_jobs.hpp"
#include "sources/saved_sources.hpp"

#include <algorithm>

namespace overrun {
namespace {

constexpr std::string_view last_sync_key = "last_sync";

/// The budget is spent on the ranking as a whole, outputs in the cache included, so that a second
/// sync finds nothing left to ask for.
void pull_outputs(Workspace& workspace, CdashApi& api, const PulledDays& pulled,
                  std::size_t budget) {
  const auto& policy = workspace.policy();
  const auto last =
      std::min(pulled.days.last, workspace.projects({.project = pulled.project}).front().days.last);
  const DayRange days{std::max(pulled.days.first, DayRange::ending(last, policy.window_days).first),
                      last};
  auto wanted =
      rank_outputs(survey(workspace.history(pulled.project, days), policy, {}, api.pull().observer),
                   policy, budget);
  for (const auto& change : list_changes(workspace.cache())) {
    if (budget > 0 && change.project == pulled.project && is_still_followed(change, last, policy))
      add_followup_outputs(change, workspace.history(pulled.project, days, Names{change.test}),
                           wanted);
  }
  std::erase_if(wanted,
                [&](const RunKey& key) { return output_was_fetched(workspace.cache(), key); });
  pull_cdash_outputs(api, wanted);
}

/// Returns the project's name.
std::string pull_cdash(Workspace& workspace, Pull& pull, CdashLink link,
                       const SyncOptions& options) {
  CdashApi api(pull, link.base);
  resolve_link(api, link);
  const auto has_results = [&](const PulledDays& pulled) {
    return !list_submissions(pull.cache, pulled.project, pulled.days).empty();
  };
  const auto pull_first_outputs = [&](const std::string& project, DayRange days) {
    if (has_results({project, days})) {
      pull_outputs(workspace, api, {project, days},
                   options.output_budget / DayPullHooks::first_outputs_divisor);
    }
  };
  const DayPullHooks hooks{options.large_day, pull_first_outputs};
  const auto pulled = pull_cdash_days(api, link, options.days, hooks);
  if (!has_results(pulled)) {
    if (pull.report.failures.empty())
      pull.report.note(fmt::format("{} has no builds on those days; --from and --to select others.",
                                   pulled.project));
    return pulled.project;
  }
  if (!pull.report.failures.empty() && options.output_budget > 0)
    pull.report.note("Outputs were ranked on the days that did arrive.");
  pull_outputs(workspace, api, pulled, options.output_budget);
  pull_cdash_commits(api, list_submissions(pull.cache, pulled.project, pulled.days));
  return pulled.project;
}

/// Returns a name for the source.
std::string pull_by_kind(ServerKind kind, Workspace& workspace, Pull& pull,
                         const SyncOptions& options) {
  const auto url = parse_url(pull.source.url);
  if (kind == ServerKind::cdash) return pull_cdash(workspace, pull, *read_cdash_link(url), options);
  if (kind == ServerKind::jenkins) {
    const auto link = read_jenkins_link(url);
    pull_jenkins(pull, link, options.days);
    return link.item.name.empty() ? url.host : link.item.name;
  }
  const auto stored_before = pull.report.submissions;
  try {
    if (kind == ServerKind::github) {
      pull_github(pull, *read_github_link(url), options.days);
    } else {
      pull_gitlab(pull, *read_gitlab_link(url), options.days);
    }
  } catch (const Error& error) {
    // A rate limit may end a first sync halfway. The source is then saved, for the next to go on.
    if (pull.report.submissions == stored_before) throw;
    pull.report.failures.emplace_back(error.what());
  }
  return kind == ServerKind::github ? read_github_link(url)->repository
                                    : read_gitlab_link(url)->project;
}

/// Returns a name for the source.
std::string pull_source(Workspace& workspace, const Source& source, const SyncOptions& options,
                        bool only_host, const Observer& observer, PullReport& report) {
  workspace.refuse_sample();
  const auto url = parse_url(source.url);
  auto kind = kind_by_address(url);
  if (!kind) {
    auto http = client_for(source, kind, options.http, options.tokens, only_host);
    kind = kind_by_asking(url, http, observer);
    report.requests += http.requests_made();
  }
  auto http = client_for(source, kind, options.http, options.tokens, only_host);
  Pull pull{source, http, workspace.cache(), observer, report};
  auto name = pull_by_kind(*kind, workspace, pull, options);
  report.requests += http.requests_made();
  if (report.failures.empty()) store_setting(workspace.cache(), last_sync_key, instant_text(now()));
  return name;
}

}  // namespace

PullReport sync_source(Workspace& workspace, Source source, const SyncOptions& options,
                       const Observer& observer) {
  const auto saved = saved_sources(workspace);
  const auto known = inherit_saved_settings(source, saved);
  const auto address = lasting_address(source.url);
  PullReport report;
  const auto name = pull_source(workspace, source, options, true, observer, report);
  if (!address || (report.submissions == 0 && !report.failures.empty())) return report;
  source.url = known ? known->url : *address;
  if (source.name.empty()) source.name = unused_source_name(name, saved);
  if (source != known) save_source(workspace, source, source.name);
  return report;
}

PullReport sync_all(Workspace& workspace, const SyncOptions& options, const Observer& observer) {
  const auto sources = saved_sources(workspace);
  if (sources.empty())
    throw Error(
        "no source is saved yet; give the address of a CDash, Jenkins, GitHub or GitLab page");
  const bool only_host = share_one_origin(sources);
  PullReport report;
  if (!only_host && has_token_variable())
    report.note("OVERRUN_TOKEN was not used, since the sources are on several hosts.");
  for (const auto& source : sources) {
    try {
      pull_source(workspace, source, options, only_host, observer, report);
    } catch (const Error& error) {
      report.failures.push_back(fmt::format("{}: {}", source.name, error.what()));
    }
  }
  return report;
}

PullReport fetch_output(Workspace& workspace, const RunKey& key, const SyncOptions& options,
                        const Observer& observer) {
  const auto run = load_server_run(workspace.cache(), key);
  if (!run) throw Error("this run came from no server that has its output");
  const auto saved = saved_sources(workspace);
  const auto source = source_for_page(run->url, saved);
  const bool only_host = all_are_on_host_of(run->url, saved);
  PullReport report;
  auto http = client_for(source, ServerKind::cdash, options.http, options.tokens, only_host);
  Pull pull{source, http, workspace.cache(), observer, report};
  CdashApi api(pull, read_cdash_link(parse_url(run->url))->base);
  pull_cdash_outputs(api, {key});
  return report;
}

std::optional<Instant> last_sync(Workspace& workspace) {
  return parse_instant(load_setting(workspace.cache(), last_sync_key).value_or(""));
}

std::vector<Source> saved_sources(Workspace& workspace) {
  return list_sources(workspace.cache());
}

void save_source(Workspace& workspace, const Source& source, const std::string& replaces) {
  workspace.refuse_sample();
  check_and_store_source(workspace.cache(), source, replaces);
}

void forget_source(Workspace& workspace, const std::string& name) {
  if (!remove_source(workspace.cache(), name)) throw Error("there is no source named '{}'", name);
}

std::string host_of(const std::string& url) {
  return parse_url(url).host;
}

}  // namespace overrun
