#include "cache/identity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace overrun {
namespace {

SubmissionRow merge_headers(const SubmissionRow& stored, const SubmissionRow& arriving) {
  // The better origin names and dates the submission. Of two equals the earlier does, except that
  // a guessed start never moves, and that Update.xml yields to Test.xml.
  const auto rank = [](const SubmissionRow& row) {
    return std::pair(row.origin, row.origin != Origin::ctest_file || row.extent != Extent::none);
  };
  const bool arriving_wins =
      rank(arriving) != rank(stored)
          ? rank(arriving) > rank(stored)
          : arriving.origin != Origin::undated_file && arriving.started <= stored.started;
  auto row = arriving_wins ? arriving : stored;
  const auto& other = arriving_wins ? stored : arriving;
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

class Matcher {
 public:
  Matcher(Database& database, const Submission& arriving)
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
    const bool project_is_open =
        stored.project == local_project || row.project == local_project ||
        (stored.origin == Origin::jenkins && row.origin > Origin::jenkins) || project_is_default_;
    if (stored.project != row.project && !project_is_open) return false;
    const auto either_is = [&](Origin origin) {
      return stored.origin == origin || row.origin == origin;
    };
    // Jenkins knows an agent, not the site that CTest reports.
    if (stored.site != row.site && (!either_is(Origin::jenkins) || stored.origin == row.origin))
      return false;

    if (either_is(Origin::undated_file)) {
      if (stored.day != row.day) return false;
      // One night's results may be spread over files, one for each executable.
      if (stored.origin != row.origin) return results_agree(stored);
      if (!shares_tests(stored)) return true;
      // A start in the day's first minute means that only the day is known.
      const bool timeless =
          std::min(stored.started, row.started) < row.day + std::chrono::minutes(1);
      const auto verdicts = [](const std::vector<Run>& runs) {
        return std::ranges::count(runs, false, &Run::retried);
      };
      return (timeless || std::chrono::abs(stored.started - row.started) < std::chrono::hours(1)) &&
             verdicts(runs_of(stored)) == verdicts(runs_) && results_agree(stored);
    }
    const unsigned common = stored.origins & row.origins;
    if ((common & origin_bit(Origin::jenkins)) != 0) return false;  // Jenkins builds have aliases
    if (stored.started == row.started && stored.site == row.site) return true;
    if (!stored.stamp.empty() && stored.stamp == row.stamp) {
      // A nightly stamp is the same all day: files with other tests are sub-projects, while the
      // same tests with other times are a second execution.
      return (common & origin_bit(Origin::ctest_file)) == 0 || !shares_tests(stored) ||
             results_agree(stored);
    }
    const bool overlap = stored.started <= std::max(row.started, row.ended) &&
                         row.started <= std::max(stored.started, stored.ended);
    if (stored.origin >= Origin::cdash_rows && row.origin >= Origin::cdash_rows) {
      return overlap && stored.origin != row.origin && (stored.has_parts || row.has_parts);
    }
    if (common != 0) return false;
    // Rows alone give a start but no end.
    return overlap ||
           (either_is(Origin::cdash_rows) && stored.day == row.day && results_agree(stored));
  }

 private:
  std::vector<Run> runs_of(const SubmissionRow& stored) const {
    std::vector<Run> runs;
    for (auto& row : load_runs(database_, stored.id)) runs.push_back(std::move(row.run));
    return runs;
  }

  bool results_agree(const SubmissionRow& stored) const {
    return same_execution(runs_of(stored), runs_);
  }

  bool shares_tests(const SubmissionRow& stored) const {
    std::unordered_set<std::string_view> names;
    for (const auto& run : runs_) names.insert(run.test);
    return std::ranges::any_of(runs_of(stored),
                               [&](const Run& run) { return names.contains(run.test); });
  }

  Database& database_;
  const std::vector<Run>& runs_;
  bool project_is_default_;
};

/// Submissions of the same build within two days, the likeliest match first.
std::vector<SubmissionRow> neighbours(Database& database, const SubmissionRow& row) {
  std::vector<SubmissionRow> found;
  for (auto rows = database.query("SELECT * FROM submission WHERE build = ?1 AND started BETWEEN "
                                  "?2 - 172800 AND ?2 + 172800 "
                                  "ORDER BY site IS NOT ?3, abs(started - ?2)",
                                  database.find_name(NameKind::build, row.build), row.started,
                                  database.find_name(NameKind::site, row.site));
       rows.next();) {
    found.push_back(submission_row(database, rows));
  }
  return found;
}

/// What has no project of its own joins the only one that CDash or a file has given its build.
std::optional<std::string> project_of_build(Database& database, const std::string& build) {
  const auto id = database.value<std::int64_t>(
      "SELECT min(project) FROM submission WHERE build = ? AND origins <> ? HAVING count(DISTINCT "
      "project) = 1",
      database.find_name(NameKind::build, build), origin_bit(Origin::jenkins));
  return id ? std::optional(database.name(*id)) : std::nullopt;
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
    if (const auto stored = id && !is_matched(*id) ? load_submission(database, *id) : std::nullopt)
      add(*stored);
  }
  const bool is_a_guess = arriving.origin == Origin::undated_file;
  const auto nearby = neighbours(database, row);
  const Matcher matcher(database, arriving);
  for (const auto& stored : nearby) {
    if (is_a_guess && !identity.matches.empty()) break;  // a guess never joins two submissions
    if (!is_matched(stored.id) && matcher.is_same(stored, row)) add(stored);
  }
  if (!identity.matches.empty()) {
    row.id = std::ranges::min(identity.matches, {}, &SubmissionRow::id).id;
    return identity;
  }
  if (row.project == local_project || arriving.project_is_default)
    row.project = project_of_build(database, row.build).value_or(row.project);
  // Two executions with one guessed start must still be told apart.
  while (is_a_guess && std::ranges::any_of(nearby, [&](const auto& s) {
           return s.site == row.site && s.started == row.started;
         })) {
    row.ended = row.started += Seconds(1);
  }
  return identity;
}

}  // namespace overrun
