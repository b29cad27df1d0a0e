#include "workspace/sync.hpp"

#include "advice/output_ranking.hpp"
#include "cache/outputs.hpp"
#include "cache/records.hpp"
#include "sources/cdash/cdash_details.hpp"
#include "sources/jenkins/jenkins_jobs.hpp"

#include <algorithm>
#include <cstdlib>

namespace overrun {
namespace {

std::optional<Credential> credential_for(const Url& url, const SyncOptions& options,
                                         bool only_host) {
  if (const auto stored = options.tokens.find(url.host); stored != options.tokens.end())
    return parse_credential(stored->second);
  // The variable names no host, so among several it could reach the wrong one.
  if (const char* token = std::getenv("OVERRUN_TOKEN");
      only_host && token != nullptr && !trim(token).empty())
    return parse_credential(token);
  return user_netrc_credential(url.host);
}

HttpClient client_for(const Source& source, const SyncOptions& options, bool only_host) {
  const auto url = parse_url(source.url);
  const bool is_cdash = read_cdash_link(url).has_value();
  auto credential = credential_for(url, options, only_host);
  if (credential && !is_cdash && credential->user.empty()) {
    throw Error(
        "{} is not a CDash address that names a project, and Jenkins needs its token as user:token",
        url.origin);
  }
  auto http = options.http;
  if (http.ca_file.empty()) http.ca_file = source.ca_file;
  for (const auto* variable : {"CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
    if (const char* file = std::getenv(variable); http.ca_file.empty() && file != nullptr)
      http.ca_file = file;
  }
  return {http, url.origin, std::move(credential),
          is_cdash ? AuthScheme::bearer : AuthScheme::basic};
}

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
  // The follow-up of a patch needs the filter that the test now runs with.
  for (const auto& change : list_changes(workspace.cache())) {
    if (change.project != pulled.project || budget == 0 ||
        day_of(change.newest_run) < last - Days(2 * policy.window_days))
      continue;
    const auto history = workspace.history(pulled.project, days, Names{change.test});
    for (const auto& test : history.tests) {
      for (const auto& series : test.series) {
        const auto& key = series.runs.back().key;
        if (series.build() == change.build && std::ranges::count(wanted, key) == 0)
          wanted.push_back(key);
      }
    }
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
  const DayPullHooks hooks{
      options.large_day, [&](const std::string& project, DayRange days) {
        if (has_results({project, days}))
          pull_outputs(workspace, api, {project, days}, options.output_budget / 10);
      }};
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
std::string pull_source(Workspace& workspace, const Source& source, const SyncOptions& options,
                        bool only_host, const Observer& observer, PullReport& report) {
  workspace.refuse_sample();
  const auto url = parse_url(source.url);
  auto http = client_for(source, options, only_host);
  Pull pull{source, http, workspace.cache(), observer, report};
  std::string name;
  if (const auto link = read_cdash_link(url)) {
    name = pull_cdash(workspace, pull, *link, options);
  } else {
    const auto jenkins = read_jenkins_link(url);
    pull_jenkins(pull, jenkins, options.days);
    name = jenkins.item.name.empty() ? url.host : jenkins.item.name;
  }
  report.requests += http.requests_made();
  return name;
}

/// The address to pull on later nights: without its dates. Empty if it names a single build.
std::optional<std::string> lasting_address(const std::string& address) {
  const auto url = parse_url(address);
  const auto cdash = read_cdash_link(url);
  if (cdash ? cdash->build || cdash->test || cdash->parent
            : read_jenkins_link(url).build.has_value())
    return std::nullopt;
  Names kept;
  for (const auto& [key, value] : url.query) {
    if (cdash && !has({"date", "begin", "end", "from", "to"}, key))
      kept.push_back(key + "=" + value);
  }
  return url.origin + url.path + (kept.empty() ? "" : "?" + join(kept, "&"));
}

}  // namespace

PullReport sync_source(Workspace& workspace, Source source, const SyncOptions& options,
                       const Observer& observer) {
  const auto saved = saved_sources(workspace);
  const auto named = std::ranges::find(saved, source.url, &Source::name);
  if (named != saved.end()) source.url = named->url;
  const auto address = lasting_address(source.url);
  const auto known = std::ranges::find_if(saved, [&](const Source& other) {
    return lasting_address(other.url) == address &&
           (source.project.empty() || source.project == other.project);
  });
  const auto* settings = named != saved.end()              ? &*named
                         : address && known != saved.end() ? &*known
                                                           : nullptr;
  for (const auto text :
       {&Source::name, &Source::project, &Source::build_template, &Source::ca_file}) {
    if (settings != nullptr && (source.*text).empty()) source.*text = settings->*text;
  }
  PullReport report;
  const auto name = pull_source(workspace, source, options, true, observer, report);
  if (!address || (report.submissions == 0 && !report.failures.empty())) return report;
  source.url = settings != nullptr ? settings->url : *address;
  for (int number = 1; source.name.empty(); ++number) {
    const auto candidate = number == 1 ? name : fmt::format("{}-{}", name, number);
    if (std::ranges::count(saved, candidate, &Source::name) == 0) source.name = candidate;
  }
  if (settings == nullptr || source != *settings) save_source(workspace, source, source.name);
  return report;
}

PullReport sync_all(Workspace& workspace, const SyncOptions& options, const Observer& observer) {
  const auto sources = saved_sources(workspace);
  if (sources.empty())
    throw Error("no source is saved yet; give the address of a CDash or Jenkins page");
  const auto origin = [](const Source& source) { return parse_url(source.url).origin; };
  const bool only_host =
      std::ranges::count(sources, origin(sources.front()), origin) == std::ssize(sources);
  PullReport report;
  if (!only_host && std::getenv("OVERRUN_TOKEN") != nullptr)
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
  Source source{.url = run->url};
  bool only_host = true;
  for (const auto& saved : saved_sources(workspace)) {
    if (host_of(saved.url) == host_of(run->url))
      source.ca_file = std::max(source.ca_file, saved.ca_file);
    only_host &= host_of(saved.url) == host_of(run->url);
  }
  PullReport report;
  auto http = client_for(source, options, only_host);
  Pull pull{source, http, workspace.cache(), observer, report};
  CdashApi api(pull, read_cdash_link(parse_url(run->url))->base);
  pull_cdash_outputs(api, {key});
  return report;
}

std::vector<Source> saved_sources(Workspace& workspace) {
  return list_sources(workspace.cache());
}

void save_source(Workspace& workspace, const Source& source, const std::string& replaces) {
  workspace.refuse_sample();
  if (trim(source.name).empty()) throw UsageError("a source needs a name");
  read_cdash_link(parse_url(source.url));
  const auto saved = saved_sources(workspace);
  if (source.name != replaces && std::ranges::count(saved, source.name, &Source::name) > 0)
    throw Error("there is a source named '{}' already", source.name);
  auto stored = source;
  if (!stored.ca_file.empty()) stored.ca_file = std::filesystem::absolute(stored.ca_file);
  store_source(workspace.cache(), stored);
  if (source.name != replaces) remove_source(workspace.cache(), replaces);
}

void forget_source(Workspace& workspace, const std::string& name) {
  if (!remove_source(workspace.cache(), name)) throw Error("there is no source named '{}'", name);
}

std::string host_of(const std::string& url) {
  return parse_url(url).host;
}

}  // namespace overrun
