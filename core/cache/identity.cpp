#include "cache/identity.hpp"

#include "cache/neighbours.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace overrun {
namespace {

/// Whether the arriving report, not the stored one, gives the submission its names and start.
bool outranks(const SubmissionRow& arriving, const SubmissionRow& stored) {
  if (arriving.origin != stored.origin) return arriving.origin > stored.origin;
  const auto is_update_xml = [](const SubmissionRow& row) {
    return row.origin == Origin::ctest_file && row.extent == Extent::none;
  };
  if (is_update_xml(arriving) != is_update_xml(stored)) return is_update_xml(stored);
  // Of two equals the earlier wins, except that a guessed start never moves.
  return arriving.origin != Origin::undated_file && arriving.started <= stored.started;
}

SubmissionRow merge_headers(SubmissionRow row, SubmissionRow other) {
  if (outranks(other, row)) std::swap(row, other);
  if (row.project == local_project) row.project = other.project;
  for (const auto text :
       {&SubmissionHeader::group, &SubmissionHeader::stamp, &SubmissionHeader::revision,
        &SubmissionHeader::node, &SubmissionHeader::pull_request, &SubmissionHeader::base_build,
        &SubmissionHeader::url, &SubmissionHeader::run_link, &SubmissionHeader::note}) {
    if ((row.*text).empty()) row.*text = other.*text;
  }
  if (other.origin != Origin::undated_file) row.ended = std::max(row.ended, other.ended);
  row.origins |= other.origins;
  row.extent = std::max(row.extent, other.extent);
  row.state = std::max(row.state, other.state);
  row.has_parts |= other.has_parts;
  return row;
}

std::string number_in(const std::string& url) {
  const auto parts = split(url, "/");
  return parts.empty() ? "" : parts.back();
}

/// Tells whether a stored submission is the same execution as an arriving one.
class ExecutionMatcher {
 public:
  ExecutionMatcher(Database& database, const Submission& arriving)
      : database_(database),
        runs_(arriving.runs),
        project_is_default_(arriving.project_is_default) {}

  bool is_same(const SubmissionRow& stored, const SubmissionRow& row) const {
    const auto differ = [](const std::string& a, const std::string& b) {
      return !a.empty() && !b.empty() && a != b;
    };
    if (differ(stored.stamp, row.stamp) || differ(stored.pull_request, row.pull_request))
      return false;
    // Jenkins has no projects, so its default name for one is no evidence.
    const bool project_is_open = stored.project == local_project || row.project == local_project ||
                                 (stored.origin == Origin::ci_job && row.origin > Origin::ci_job) ||
                                 project_is_default_;
    if (stored.project != row.project && !project_is_open) return false;
    const auto either_is = [&](Origin origin) {
      return stored.origin == origin || row.origin == origin;
    };
    // Jenkins knows an agent, not the site that CTest reports.
    if (stored.site != row.site && (!either_is(Origin::ci_job) || stored.origin == row.origin))
      return false;

    if (either_is(Origin::undated_file)) return is_same_by_results(stored, row);
    const unsigned common_origins = stored.origins & row.origins;
    if ((common_origins & origin_bit(Origin::ci_job)) != 0) {
      // Jobs are known by their aliases, but older releases put a Jenkins view into those.
      return stored.started == row.started && number_in(stored.url) == number_in(row.url);
    }
    if (stored.started == row.started && stored.site == row.site) return true;
    if (!stored.stamp.empty() && stored.stamp == row.stamp) {
      // A nightly stamp is the same all day: files with other tests are sub-projects, while the
      // same tests with other times are a second execution.
      return (common_origins & origin_bit(Origin::ctest_file)) == 0 || !shares_tests(stored) ||
             results_agree(stored);
    }
    const bool overlap = stored.started <= std::max(row.started, row.ended) &&
                         row.started <= std::max(stored.started, stored.ended);
    if (stored.origin >= Origin::cdash_rows && row.origin >= Origin::cdash_rows) {
      return overlap && stored.origin != row.origin && (stored.has_parts || row.has_parts);
    }
    if (common_origins != 0) return false;
    // Rows alone give a start but no end.
    return overlap ||
           (either_is(Origin::cdash_rows) && stored.day == row.day && results_agree(stored));
  }

 private:
  /// For when the start of one or both is only a guess.
  bool is_same_by_results(const SubmissionRow& stored, const SubmissionRow& row) const {
    constexpr std::chrono::hours clock_leeway{1};
    if (stored.day != row.day) return false;
    if (stored.origin != row.origin) return results_agree(stored);
    // One night's results may be spread over files, one for each executable.
    if (!shares_tests(stored)) return true;
    // A start in the day's first minute means that only the day is known.
    const bool has_time =
        std::min(stored.started, row.started) >= row.day + std::chrono::minutes(1);
    if (has_time && std::chrono::abs(stored.started - row.started) >= clock_leeway) return false;
    if (!results_agree(stored)) return false;
    // Not every format lists the tests that are disabled.
    const auto has_run = [](const Run& run) {
      return !run.retried && run.status != Status::skipped;
    };
    return std::ranges::count_if(load_runs(database_, stored.id), has_run, &RunRow::run) ==
           std::ranges::count_if(runs_, has_run);
  }

  std::vector<Run> namesakes_in(const SubmissionRow& stored) const {
    std::vector<Run> runs;
    for (auto& row : load_namesakes(database_, stored.id, runs_))
      runs.push_back(std::move(row.run));
    return runs;
  }

  bool results_agree(const SubmissionRow& stored) const {
    return same_execution(namesakes_in(stored), runs_);
  }

  bool shares_tests(const SubmissionRow& stored) const {
    std::unordered_set<std::string_view> names;
    for (const auto& run : runs_) names.insert(run.test);
    return std::ranges::any_of(namesakes_in(stored),
                               [&](const Run& run) { return names.contains(run.test); });
  }

  Database& database_;
  const std::vector<Run>& runs_;
  bool project_is_default_;
};

/// What has no project of its own joins the only one that CDash or a file has given its build.
std::optional<std::string> project_of_build(Database& database, const std::string& build) {
  const auto id = database.value<std::int64_t>(
      "SELECT (SELECT min(project) FROM submission WHERE build = ?1 AND origins <> 2) AS first "
      "WHERE first = (SELECT max(project) FROM submission WHERE build = ?1 AND origins <> 2)",
      database.find_name(NameKind::build, build));
  if (!id) return std::nullopt;
  return database.name(*id);
}

}  // namespace

Identity identify(Database& database, const Submission& arriving) {
  Identity identity;
  auto& row = identity.row;
  static_cast<SubmissionHeader&>(row) = static_cast<const SubmissionHeader&>(arriving);
  row.origins = origin_bit(arriving.origin);
  row.ended = std::max(row.ended, row.started);
  if (row.project.empty()) row.project = local_project;

  const auto is_matched = [&](SubmissionId id) {
    return std::ranges::find(identity.matches, id, &SubmissionRow::id) != identity.matches.end();
  };
  const auto add = [&](const SubmissionRow& stored) {
    identity.matches.push_back(stored);
    row = merge_headers(stored, row);
  };
  // A merge replaces a report's own start, so that is kept as an alias.
  identity.aliases = arriving.aliases;
  if (identity.aliases.empty() && arriving.origin != Origin::undated_file) {
    identity.aliases = {fmt::format("start:{} {} {} {}", static_cast<int>(arriving.origin),
                                    epoch_seconds(arriving.started), arriving.site,
                                    arriving.build)};
  }
  for (auto& alias : identity.aliases) {
    alias += " in " + arriving.project;
    const auto id =
        database.value<SubmissionId>("SELECT submission FROM alias WHERE alias = ?", alias);
    if (!id || is_matched(*id)) continue;
    if (const auto stored = load_submission(database, *id)) add(*stored);
  }
  const bool start_is_guessed = arriving.origin == Origin::undated_file;
  const ExecutionMatcher matcher(database, arriving);
  std::set<SubmissionId> tried;
  const auto add_next_match = [&] {
    for (const auto& stored : find_neighbours(database, row, arriving.runs)) {
      if (!tried.insert(stored.id).second || is_matched(stored.id)) continue;
      if (!matcher.is_same(stored, row)) continue;
      add(stored);
      return true;
    }
    return false;
  };
  // A match can tell more of the time and the stamp, and so lead to another. But a guess never
  // joins two submissions.
  while (!start_is_guessed || identity.matches.empty()) {
    if (!add_next_match()) break;
  }
  if (!identity.matches.empty()) {
    row.id = std::ranges::min(identity.matches, {}, &SubmissionRow::id).id;
    return identity;
  }
  if (row.project == local_project || arriving.project_is_default)
    row.project = project_of_build(database, row.build).value_or(row.project);
  // Two executions with one guessed start must still be told apart.
  if (start_is_guessed) {
    row.started = first_free_start(database, row);
    row.ended = std::max(row.ended, row.started);
  }
  return identity;
}

}  // namespace overrun
