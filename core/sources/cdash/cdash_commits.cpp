#include "sources/cdash/cdash_commits.hpp"

#include "cache/records.hpp"
#include "cache/store.hpp"
#include "formats/cdash.hpp"
#include "sources/cdash/problem_counter.hpp"

#include <map>
#include <utility>

namespace overrun {
namespace {

constexpr std::string_view commits_query =
    "query Commits($build: ID!, $after: String) { build(id: $build) { updateStep { "
    "updateFiles(first: 500, after: $after, filters: {eq: {status: \"UPDATED\"}}) { "
    "pageInfo { hasNextPage endCursor } edges { node { revision authorName log } } } } } }";

class CommitPuller {
 public:
  explicit CommitPuller(CdashApi& api)
      : api_(api), pull_(api.pull()), problems_(api, "commit list") {}

  void pull(const std::vector<SubmissionPtr>& submissions) {
    const auto prefix = api_.base() + "/buildSummary.php?buildid=";
    std::map<std::string, std::shared_ptr<Revision>> by_revision;
    std::map<std::pair<std::string, std::string>, std::string> previous_revisions;
    for (const auto& submission : submissions) {
      // A build lists only the commits that its own update brought.
      auto& previous = previous_revisions[{submission->site, submission->build}];
      const bool updated = previous != submission->revision;
      previous = submission->revision;
      if (!updated || submission->revision.empty() || !submission->url.starts_with(prefix))
        continue;
      auto& revision = by_revision[submission->revision];
      if (!revision) revision = std::make_shared<Revision>(Revision{submission});
      const auto build = submission->url.substr(prefix.size());
      if (!is_settled(pull_.cache, fetch_of(*revision, build))) revision->builds.push_back(build);
    }
    bool probed = false;
    for (const auto& [name, revision] : by_revision) {
      if (revision->builds.empty() || has_commits(*revision)) continue;
      ask_next_build(revision);
      // As for outputs, the first reply shows which API serves.
      if (!probed) pull_.http.run("Fetching commits", pull_.observer);
      probed = true;
    }
    pull_.http.run("Fetching commits", pull_.observer);
    problems_.report();
  }

 private:
  struct Revision {
    SubmissionPtr submission;
    Names builds;  // the one to ask, then others: a build may be gone, or a fresh clone that lists
                   // none
    std::vector<Commit> commits;
  };

  Fetch fetch_of(const Revision& revision, const std::string& build = "") const {
    return {"cdash:" + api_.base() + " " + revision.submission->project,
            build.empty() ? "commits of " + revision.submission->revision
                          : "no commits in build " + build};
  }

  /// Older releases also settled a revision after an empty list.
  bool has_commits(const Revision& revision) const {
    return is_settled(pull_.cache, fetch_of(revision)) &&
           !list_commits(pull_.cache, revision.submission->project, revision.submission->revision)
                .empty();
  }

  void ask_next_build(const std::shared_ptr<Revision>& revision) {
    if (use_graphql_) return ask_graphql(revision, "null");
    ask_rest(revision);
  }

  void keep(const std::shared_ptr<Revision>& revision) {
    if (revision->commits.empty()) {
      record_fetch(pull_.cache, fetch_of(*revision, revision->builds.front()), true);
      revision->builds.erase(revision->builds.begin());
      if (!revision->builds.empty()) ask_next_build(revision);
      return;
    }
    store_commits(pull_.cache, revision->submission->project, revision->submission->revision,
                  revision->commits);
    record_fetch(pull_.cache, fetch_of(*revision), true);
  }

  template <typename Read>
  void ask(const std::shared_ptr<Revision>& revision, HttpRequest request, Read read) {
    request.on_reply = problems_.guard(read, [this, revision] { keep(revision); });
    pull_.http.add(std::move(request));
  }

  void ask_rest(const std::shared_ptr<Revision>& revision) {
    ask(revision, {.url = api_.url("viewUpdate", "buildid=" + revision->builds.front())},
        [this, revision](HttpReply& reply) {
          if (call_is_retired(reply)) {
            use_graphql_ = true;
            ask_graphql(revision, "null");
            return false;
          }
          if (is_gone(reply) && revision->builds.size() > 1 && !api_.has_seen_project()) {
            revision->builds.erase(revision->builds.begin());
            ask_rest(revision);
            return false;
          }
          if (is_gone(reply)) return revision->builds.size() > 1 || problems_.count_gone();
          revision->commits = cdash::read_commits(api_.read(reply)->root());
          return true;
        });
  }

  void ask_graphql(const std::shared_ptr<Revision>& revision, const std::string& after) {
    ask(revision,
        api_.graphql(commits_query,
                     fmt::format(R"("build":"{}","after":{})", revision->builds.front(), after)),
        [this, revision, after](HttpReply& reply) {
          if (reply.status == 404) return problems_.count_gone();  // a server without either call
          if (graphql_lacks_build(reply)) return problems_.count_gone();
          const auto document = api_.read_graphql(reply);
          const auto files = document->root()["data"]["build"]["updateStep"]["updateFiles"];
          for (const auto& edge : files["edges"].items())
            cdash::add_graphql_commit(edge["node"], revision->commits);
          const auto cursor = json_string(files["pageInfo"]["endCursor"].text());
          const bool more = files["pageInfo"]["hasNextPage"].flag() && cursor != after;
          if (more) ask_graphql(revision, cursor);
          return !more;
        });
  }

  CdashApi& api_;
  Pull& pull_;
  ProblemCounter problems_;
  bool use_graphql_ = false;
};

}  // namespace

void pull_cdash_commits(CdashApi& api, const std::vector<SubmissionPtr>& submissions) {
  CommitPuller(api).pull(submissions);
}

}  // namespace overrun
