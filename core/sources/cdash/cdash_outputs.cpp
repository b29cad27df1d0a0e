#include "sources/cdash/cdash_outputs.hpp"

#include "cache/outputs.hpp"
#include "formats/cdash.hpp"
#include "sources/cdash/problem_counter.hpp"

namespace overrun {
namespace {

constexpr std::string_view output_query =
    "query Output($build: ID!, $test: ID!) { build(id: $build) { "
    "tests(filters: {eq: {id: $test}}) { "
    "edges { node { id command output "
    // Attached files are measurements too.
    "testMeasurements(filters: {eq: {name: \"Processors\"}}) { name value } } } } } }";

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
    ask(run, api_.test_details(query), [this, run](HttpReply& reply) -> std::optional<Run> {
      if (reply.status != 404 && call_is_retired(reply)) {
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

}  // namespace

void pull_cdash_outputs(CdashApi& api, const std::vector<RunKey>& runs) {
  std::vector<ServerRun> ours;
  for (const auto& key : runs) {
    const auto run = load_server_run(api.pull().cache, key);
    if (run && run->url.starts_with(api.base() + "/test")) ours.push_back(*run);
  }
  OutputPuller(api).pull(ours);
}

}  // namespace overrun
