#pragma once

#include "sources/cdash/cdash_days.hpp"
#include "workspace/workspace.hpp"

namespace overrun {

struct SyncOptions {
  DayChoice days;
  std::size_t output_budget = 500;
  std::int64_t large_day = DayPullHooks().large_day;
  HttpOptions http;
  /// Tokens by host, from the window's keychain. They come before the environment and netrc.
  std::map<std::string, std::string> tokens;
};

/// Pulls one address and, once that has worked, saves it as a source. Throws if the address, the
/// server or the token is wrong; parts that failed are in the report.
PullReport sync_source(Workspace& workspace, Source source, const SyncOptions& options,
                       const Observer& observer);
/// Pulls every saved source. One that fails is reported and the rest go on.
PullReport sync_all(Workspace& workspace, const SyncOptions& options, const Observer& observer);
/// Fetches one run's output from the server that it came from.
PullReport fetch_output(Workspace& workspace, const RunKey& key, const SyncOptions& options,
                        const Observer& observer);

/// When a source was last pulled without a failure.
std::optional<Instant> last_sync(Workspace& workspace);

std::vector<Source> saved_sources(Workspace& workspace);
/// Adds a source, or replaces the one named `replaces`. Checks the address, without contacting it.
void save_source(Workspace& workspace, const Source& source, const std::string& replaces = "");
void forget_source(Workspace& workspace, const std::string& name);

/// The host that a token for this address belongs to.
std::string host_of(const std::string& url);

}  // namespace overrun
