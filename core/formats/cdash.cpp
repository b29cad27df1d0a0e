#include "formats/cdash.hpp"
#include "formats/cdash_fields.hpp"

#include "base/input_limits.hpp"
#include "model/facets.hpp"

#include <algorithm>
#include <set>

namespace overrun::cdash {
namespace {

BuildState state_of(const Json& build) {
  if (build["configure"]["error"].flag()) return BuildState::configure_failed;
  if (build["compilation"]["error"].flag()) return BuildState::build_failed;
  return BuildState::ok;
}

/// In the view of a parent's children, the names stand at the top of the reply and not in the rows.
std::string name_in(const Json& row, const Json& reply, std::string_view field) {
  if (row[field]) return row[field].text();
  return reply[field].text();
}

/// CDash lists files, so a commit appears once for each.
void add_commit(Commit commit, std::vector<Commit>& commits) {
  constexpr std::string_view id_of_local_change = "-1";
  if (commit.id.empty() || commit.id == "Unknown" || commit.id == id_of_local_change) return;
  if (std::ranges::find(commits, commit.id, &Commit::id) == commits.end())
    commits.push_back(std::move(commit));
}

}  // namespace

Extent extent_under_filter(std::string_view field) {
  static const Names of_outcome{"status", "details", "time", "testoutput", "timestatus"};
  static const Names of_test{"testname", "label", "subproject", "subprojects"};
  if (has(of_outcome, field)) return Extent::by_outcome;
  if (has(of_test, field)) return Extent::some;
  return Extent::complete;
}

std::optional<std::string> error_in(const Json& reply) {
  if (reply["requirelogin"].flag()) return "login required";
  if (reply["error"])
    return shortened(one_line(reply["error"].text()), input_limits::quoted_message_bytes);
  return std::nullopt;
}

bool is_future(const Json& reply) {
  return reply["version"] && contains(reply["error"].view(), "future");
}

Index read_index(const Json& reply, const std::string& base) {
  const Calendar calendar(reply);
  Index index{reply["projectname"].text(), calendar.day, calendar.day_start};
  std::set<std::int64_t> seen;  // "latest" groups repeat builds
  for (const auto& group : reply["buildgroups"].items()) {
    for (const auto& row : group["builds"].items()) {
      if (row["expectedandmissing"].flag() && index.day) {
        index.missing.push_back({index.project, row["site"].text(), row["buildname"].text(),
                                 group["name"].text(), *index.day});
      }
      const auto id = row["id"].integer();
      const auto started = instant_from_epoch(row["builddatefull"].number().value_or(0));
      if (!id || !started || !seen.insert(*id).second) continue;
      IndexBuild build{.id = *id};
      for (const auto* count : {"pass", "fail", "notrun"})
        build.test_count += row["test"][count].integer().value_or(0);
      auto& submission = build.submission;
      submission.project = index.project;
      submission.site = name_in(row, reply, "site");
      submission.build = name_in(row, reply, "buildname");
      submission.group = group["name"].text();
      submission.started = *started;
      const Seconds duration(row["timefull"].integer().value_or(0));
      submission.ended = *started + std::clamp<Seconds>(duration, Seconds(0), Days(1));
      submission.day = calendar.testing_day(*started);
      const bool is_child_build = !row["buildname"];
      submission.origin = is_child_build ? Origin::cdash_rows : Origin::cdash_index;
      submission.extent = Extent::none;
      // Only the view of a parent's children gives the compiler.
      auto compiler = compiler_facet(reply["compilername"].text(), reply["compilerversion"].text());
      if (is_child_build && !compiler.empty())
        submission.statements.push_back({BuildStatement::compiler, std::move(compiler)});
      submission.state = state_of(row);
      submission.has_parts = row["numchildren"].flag();
      if (reply["updatetype"].text() == "Revision")
        submission.revision = row["update"]["files"].text();
      submission.url = build_link(*id, base);
      if (!base.empty())
        submission.aliases = {fmt::format("cdash:{}#{}@{}", base, *id, epoch_seconds(*started))};
      index.builds.push_back(std::move(build));
    }
  }
  return index;
}

Run read_output(const Json& test, std::string_view measurements_field) {
  Run run{.command = test["command"].text()};
  if (test["output"]) run.output = test["output"].text();
  for (const auto& measurement : test[measurements_field].items()) {
    const auto count = measurement["value"].integer();
    if (count && measurement["name"].text() == "Processors")
      run.processors = static_cast<int>(*count);
  }
  return run;
}

std::optional<BuildRows> read_test_details(const Json& reply) {
  const auto test = reply["test"];
  if (!test["test"]) return std::nullopt;
  BuildRows rows{.id = test["buildid"].integer().value_or(0)};
  auto run = read_output(test, "measurements");
  run.test = test["test"].text();
  run.detail = trim(test["details"].text());
  run.status = status_of(run.test, test["status"].text(), run.detail);
  run.labels = test["labels"].text();
  auto& submission = rows.submission;
  submission.project = reply["projectname"].text();
  submission.site = test["site"].text();
  submission.build = test["build"].text();
  submission.day = Calendar(reply).day.value_or(Day{});
  submission.runs.push_back(std::move(run));
  return rows;
}

std::vector<Commit> read_commits(const Json& reply) {
  std::vector<Commit> commits;
  const auto groups = reply["updategroups"].items();
  if (groups.empty()) return commits;
  // The later groups are locally modified and conflicting files.
  for (const auto& directory : groups.front()["directories"].items()) {
    for (const auto& file : directory["files"].items()) {
      add_commit({file["revision"].text(), file["author"].text(),
                  one_line(unescape_entities(unescape_entities(file["log"].text())))},
                 commits);
    }
  }
  return commits;
}

void add_graphql_commit(const Json& file, std::vector<Commit>& commits) {
  add_commit({file["revision"].text(), file["authorName"].text(), one_line(file["log"].text())},
             commits);
}

}  // namespace overrun::cdash
