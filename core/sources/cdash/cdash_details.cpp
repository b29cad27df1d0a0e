#include "sources/cdash/cdash_details.hpp"

#include "cache/outputs.hpp"
#include "cache/records.hpp"
#include "cache/store.hpp"
#include "formats/cdash.hpp"

#include <map>
#include <utility>

namespace overrun {
namespace {

constexpr std::string_view output_query =
    "query Output($build: ID!, $test: ID!) { build(id: $build) { "
    "tests(filters: {eq: {id: $test}}) { "
    "edges { node { id command output testMeasurements { name value } } } } } }";
constexpr std::string_view commits_query =
    "query Commits($build: ID!, $after: String) { build(id: $build) { updateStep { "
    "updateFiles(first: 500, after: $after) { "
    "pageInfo { hasNextPage endCursor } edges { node { revision authorName log } } } } } }";

/// Whether the reply says that the server no longer has what was asked for.
inline bool is_gone(const HttpReply& reply) {
  return reply.status == 404 || reply.status == 400 || reply.status == 410;
}

/// Counts what went wrong, since a line for each of 500 requests would help nobody.
class ProblemCounter {
 public:
  ProblemCounter(const CdashApi& api, std::string noun)
      : api_(api), report_(api.pull().report), noun_(std::move(noun)) {}

  /// A handler that calls `read` and then, if that returns true, `keep`. A bad reply is counted,
  /// and the other requests go on.
  std::function<void(HttpReply&)> guard(std::function<bool(HttpReply&)> read,
                                        std::function<void()> keep) {
    return [this, read = std::move(read), keep = std::move(keep)](HttpReply& reply) {
      try {
        if (!read(reply)) return;
      } catch (const Error& error) {
        count_error(reply, error.what());
        return;
      }
      keep();
    };
  }

  /// Counts a "not found". Returns whether that is final: CDash says the same to a bad token.
  bool count_gone() {
    if (api_.has_seen_project()) {
      ++unavailable_["the server no longer has it"];
      return true;
    }
    ++unavailable_["either the server no longer has it, or " + access_advice(api_.pull())];
    return false;
  }

  void report() const {
    for (const auto& [why, count] : unavailable_)
      report_.note(fmt::format("Skipped {}: {}", counted(count, noun_), why));
    for (const auto& [why, count] : failed_)
      report_.failures.push_back(fmt::format("{}: {}", counted(count, noun_), why));
  }

 private:
  /// What may pass fails the sync, so that it is run again. A call that is off stays off.
  void count_error(const HttpReply& reply, const std::string& why) {
    const bool may_pass =
        reply.status == 0 || reply.status == 429 || (reply.status >= 500 && reply.status != 501);
    if (may_pass) {
      ++failed_[why];
    } else {
      ++unavailable_[why];
    }
  }

  const CdashApi& api_;
  PullReport& report_;
  std::string noun_;
  std::map<std::string, std::size_t> unavailable_;
  std::map<std::string, std::size_t> failed_;
};

class OutputPuller {
 public:
  explicit OutputPuller(CdashApi& api) : api_(api), pull_(api.pull()), problems_(api, "output") {}

  void pull(const std::vector<ServerRun>& runs) {
    for (const auto& run : runs) {
      if (use_graphql_) {
        ask_graphql(run);
      } else {
        ask_rest(run);
      }
      if (must_probe()) pull_.http.run("Fetching outputs", pull_.observer);
    }
    pull_.http.run("Fetching outputs", pull_.observer);
    problems_.report();
  }

 private:
  /// Requests go one by one until a reply shows which API serves: a REST call replaces the session
  /// that GraphQL calls beside it would be using.
  bool must_probe() const { return !use_graphql_ && !rest_works_; }

  /// `read` gives the run as the reply has it, or nothing if another request takes over.
  template <typename Read>
  void ask(const ServerRun& run, HttpRequest request, Read read) {
    const auto fetched = std::make_shared<std::optional<Run>>();
    const auto receive_run = [fetched, read](HttpReply& reply) {
      *fetched = read(reply);
      return fetched->has_value();
    };
    request.on_reply =
        problems_.guard(receive_run, [this, fetched, run] { keep(run.key, **fetched); });
    pull_.http.add(std::move(request));
  }

  void keep(const RunKey& key, const Run& fetched) {
    if (!fetched.output) {
      if (problems_.count_gone()) store_output(pull_.cache, key, fetched);
      return;
    }
    store_output(pull_.cache, key, fetched);
    pull_.report.outputs += 1;
    pull_.observer.stored();
  }

  void ask_rest(const ServerRun& run) {
    auto query = fmt::format("buildtestid={}", run.test);
    if (contains(run.url, "testDetails.php"))
      query = fmt::format("test={}&build={}", run.test, run.build);
    ask(run, {.url = api_.url("testDetails", query)},
        [this, run](HttpReply& reply) -> std::optional<Run> {
          if (reply.status == 400 && call_is_retired(reply)) {
            use_graphql_ = true;
            ask_graphql(run);
            return std::nullopt;
          }
          if (is_gone(reply)) return Run{};
          rest_works_ = true;
          auto rows = cdash::read_test_details(api_.read(reply)->root());
          if (!rows) return Run{};
          return std::move(rows->submission.runs.front());
        });
  }

  void ask_graphql(const ServerRun& run) {
    ask(run,
        api_.graphql(output_query, fmt::format(R"("build":"{}","test":"{}")", run.build, run.test)),
        [this](HttpReply& reply) -> std::optional<Run> {
          const auto document = api_.read_graphql(reply);
          const auto edges = document->root()["data"]["build"]["tests"]["edges"].items();
          if (edges.empty()) return Run{};
          return cdash::read_output(edges.front()["node"], "testMeasurements");
        });
  }

  CdashApi& api_;
  Pull& pull_;
  ProblemCounter problems_;
  bool use_graphql_ = false;
  bool rest_works_ = false;
};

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
      if (revision->builds.size() < most_tries)
        revision->builds.push_back(submission->url.substr(prefix.size()));
    }
    bool probed = false;
    for (const auto& [name, revision] : by_revision) {
      if (is_settled(pull_.cache, fetch_of(*revision))) continue;
      if (use_graphql_) {
        ask_graphql(revision, "null");
      } else {
        ask_rest(revision);
      }
      // As for outputs, the first reply shows which API serves.
      if (!probed) pull_.http.run("Fetching commits", pull_.observer);
      probed = true;
    }
    pull_.http.run("Fetching commits", pull_.observer);
    problems_.report();
  }

 private:
  static constexpr std::size_t most_tries = 3;

  struct Revision {
    SubmissionPtr submission;
    Names builds;  // the one to ask, then others in case it is gone

    std::vector<Commit> commits;
  };

  Fetch fetch_of(const Revision& revision) const {
    return {"cdash:" + api_.base() + " " + revision.submission->project,
            "commits of " + revision.submission->revision};
  }

  template <typename Read>
  void ask(const std::shared_ptr<Revision>& revision, HttpRequest request, Read read) {
    request.on_reply = problems_.guard(read, [this, revision] {
      store_commits(pull_.cache, revision->submission->project, revision->submission->revision,
                    revision->commits);
      record_fetch(pull_.cache, fetch_of(*revision), true);
    });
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
          if (is_gone(reply) && revision->builds.size() > 1) {
            revision->builds.erase(revision->builds.begin());
            ask_rest(revision);
            return false;
          }
          if (is_gone(reply)) return problems_.count_gone();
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

void pull_cdash_outputs(CdashApi& api, const std::vector<RunKey>& runs) {
  std::vector<ServerRun> ours;
  for (const auto& key : runs) {
    const auto run = load_server_run(api.pull().cache, key);
    if (run && run->url.starts_with(api.base() + "/test")) ours.push_back(*run);
  }
  OutputPuller(api).pull(ours);
}

void pull_cdash_commits(CdashApi& api, const std::vector<SubmissionPtr>& submissions) {
  CommitPuller(api).pull(submissions);
}

}  // namespace overrun
