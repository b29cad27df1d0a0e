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
    "query Output($build: ID!, $test: ID!) { build(id: $build) { tests(filters: {eq: {id: $test}}) "
    "{ "
    "edges { node { id command output testMeasurements { name value } } } } } }";
constexpr std::string_view commits_query =
    "query Commits($build: ID!, $after: String) { build(id: $build) { updateStep { "
    "updateFiles(first: 500, after: $after) { "
    "pageInfo { hasNextPage endCursor } edges { node { revision authorName log } } } } } }";

bool is_gone(const HttpReply& reply) {
  return reply.status == 404 || reply.status == 400 || reply.status == 410;
}

/// Counts what went wrong, since a line for each of 500 requests would help nobody.
class Tally {
 public:
  Tally(const CdashApi& api, std::string noun)
      : api_(api), report_(api.pull().report), noun_(std::move(noun)) {}

  /// Wraps a reply's handler, so that a bad reply is counted and the others go on.
  template <typename Read>
  std::function<void(HttpReply&)> guard(Read read, std::function<void()> keep) {
    return [this, read, keep = std::move(keep)](HttpReply& reply) {
      try {
        if (!read(reply)) return;
      } catch (const Error& error) {
        // What may pass fails the sync, so that it is run again. A call that is off stays off.
        ++(reply.status == 0 || reply.status == 429 || (reply.status >= 500 && reply.status != 501)
               ? failed_
               : unavailable_)[error.what()];
        return;
      }
      keep();
    };
  }
  /// Counts a "not found". Returns whether that is final: CDash says the same to a bad token.
  bool gone() {
    ++unavailable_[api_.has_seen_project()
                       ? "the server no longer has it"
                       : "either the server no longer has it, or " + access_advice(api_.pull())];
    return api_.has_seen_project();
  }

  void report() const {
    for (const auto& [why, count] : unavailable_)
      report_.note(fmt::format("Skipped {}: {}", counted(count, noun_), why));
    for (const auto& [why, count] : failed_)
      report_.failures.push_back(fmt::format("{}: {}", counted(count, noun_), why));
  }

 private:
  const CdashApi& api_;
  PullReport& report_;
  std::string noun_;
  std::map<std::string, std::size_t> unavailable_;
  std::map<std::string, std::size_t> failed_;
};

class OutputPuller {
 public:
  explicit OutputPuller(CdashApi& api) : api_(api), pull_(api.pull()), tally_(api, "output") {}

  void pull(const std::vector<ServerRun>& runs) {
    for (const auto& run : runs) {
      use_graphql_ ? ask_graphql(run) : ask_rest(run);
      if (must_probe()) pull_.http.run("Fetching outputs", pull_.observer);
    }
    pull_.http.run("Fetching outputs", pull_.observer);
    tally_.report();
  }

 private:
  /// Requests go one by one until a reply shows which API serves: a REST call replaces the session
  /// that GraphQL calls beside it would be using.
  bool must_probe() const { return !use_graphql_ && !rest_works_; }

  /// `read` gives the run as the reply has it, or nothing if another request takes over.
  template <typename Read>
  void ask(const ServerRun& run, HttpRequest request, Read read) {
    const auto fetched = std::make_shared<std::optional<Run>>();
    request.on_reply =
        tally_.guard([=](HttpReply& reply) { return (*fetched = read(reply)).has_value(); },
                     [=, this] {
                       if (!(*fetched)->output && !tally_.gone()) return;
                       store_output(pull_.cache, run.key, **fetched);
                       if (!(*fetched)->output) return;
                       pull_.report.outputs += 1;
                       pull_.observer.stored();
                     });
    pull_.http.add(std::move(request));
  }

  void ask_rest(const ServerRun& run) {
    const auto query = contains(run.url, "testDetails.php")
                           ? fmt::format("test={}&build={}", run.test, run.build)
                           : fmt::format("buildtestid={}", run.test);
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
          return rows ? std::move(rows->submission.runs.front()) : Run{};
        });
  }

  void ask_graphql(const ServerRun& run) {
    ask(run,
        api_.graphql(output_query, fmt::format(R"("build":"{}","test":"{}")", run.build, run.test)),
        [this](HttpReply& reply) -> std::optional<Run> {
          const auto document = api_.read_graphql(reply);
          const auto edges = document->root()["data"]["build"]["tests"]["edges"].items();
          return edges.empty() ? Run{}
                               : cdash::read_output(edges.front()["node"], "testMeasurements");
        });
  }

  CdashApi& api_;
  Pull& pull_;
  Tally tally_;
  bool use_graphql_ = false;
  bool rest_works_ = false;
};

class CommitPuller {
 public:
  explicit CommitPuller(CdashApi& api) : api_(api), pull_(api.pull()), tally_(api, "commit list") {}

  void pull(const std::vector<SubmissionPtr>& submissions) {
    const auto prefix = api_.base() + "/buildSummary.php?buildid=";
    std::map<std::string, std::shared_ptr<Work>> by_revision;
    std::map<std::pair<std::string, std::string>, std::string> previous;
    for (const auto& submission : submissions) {
      // A build lists only the commits that its own update brought.
      const bool updated = std::exchange(previous[{submission->site, submission->build}],
                                         submission->revision) != submission->revision;
      if (!updated || submission->revision.empty() || !submission->url.starts_with(prefix))
        continue;
      auto& work = by_revision[submission->revision];
      if (!work) work = std::make_shared<Work>(Work{submission});
      if (work->builds.size() < most_tries)
        work->builds.push_back(submission->url.substr(prefix.size()));
    }
    bool probed = false;
    for (const auto& [revision, work] : by_revision) {
      if (is_settled(pull_.cache, fetch_of(*work))) continue;
      use_graphql_ ? ask_graphql(work, "null") : ask_rest(work);
      // As for outputs, the first reply shows which API serves.
      if (!std::exchange(probed, true)) pull_.http.run("Fetching commits", pull_.observer);
    }
    pull_.http.run("Fetching commits", pull_.observer);
    tally_.report();
  }

 private:
  static constexpr std::size_t most_tries = 3;

  struct Work {
    SubmissionPtr submission;
    Names builds;  // the one to ask, then others in case it is gone

    std::vector<Commit> commits;
  };

  Fetch fetch_of(const Work& work) const {
    return {"cdash:" + api_.base() + " " + work.submission->project,
            "commits of " + work.submission->revision};
  }

  template <typename Read>
  void ask(const std::shared_ptr<Work>& work, HttpRequest request, Read read) {
    request.on_reply = tally_.guard(read, [this, work] {
      store_commits(pull_.cache, work->submission->project, work->submission->revision,
                    work->commits);
      record_fetch(pull_.cache, fetch_of(*work), true);
    });
    pull_.http.add(std::move(request));
  }

  void ask_rest(const std::shared_ptr<Work>& work) {
    ask(work, {.url = api_.url("viewUpdate", "buildid=" + work->builds.front())},
        [this, work](HttpReply& reply) {
          if (call_is_retired(reply)) {
            use_graphql_ = true;
            ask_graphql(work, "null");
            return false;
          }
          if (is_gone(reply) && work->builds.size() > 1) {
            work->builds.erase(work->builds.begin());
            ask_rest(work);
            return false;
          }
          if (is_gone(reply)) return tally_.gone();
          work->commits = cdash::read_commits(api_.read(reply)->root());
          return true;
        });
  }

  void ask_graphql(const std::shared_ptr<Work>& work, const std::string& after) {
    ask(work,
        api_.graphql(commits_query,
                     fmt::format(R"("build":"{}","after":{})", work->builds.front(), after)),
        [this, work, after](HttpReply& reply) {
          if (reply.status == 404) return tally_.gone();  // a server without either call
          const auto document = api_.read_graphql(reply);
          const auto files = document->root()["data"]["build"]["updateStep"]["updateFiles"];
          for (const auto& edge : files["edges"].items())
            cdash::add_graphql_commit(edge["node"], work->commits);
          const auto cursor = json_string(files["pageInfo"]["endCursor"].text());
          const bool more = files["pageInfo"]["hasNextPage"].flag() && cursor != after;
          if (more) ask_graphql(work, cursor);
          return !more;
        });
  }

  CdashApi& api_;
  Pull& pull_;
  Tally tally_;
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
