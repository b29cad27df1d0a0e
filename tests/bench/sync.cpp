#include "workspace/sync.hpp"

#include "bench/benchmarks.hpp"
#include "support/fake_cdash.hpp"
#include "support/harness.hpp"
#include "support/simulation.hpp"
#include "workspace/findings.hpp"

namespace overrun::bench {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Moves the nights so that the last is today's, which can still change.
std::vector<Submission> up_to_today(std::vector<Submission> submissions) {
  const auto shift = day_of(now() - 4h) - submissions.back().day;
  for (auto& submission : submissions) {
    submission.day += shift;
    submission.started += shift;
    submission.revision = fmt::format("r{}", epoch_days(submission.day));
  }
  return submissions;
}

void parallel_and_repeat() {
  test::FakeCdash cdash{.builds = up_to_today(test::Simulation(1).submissions)};
  test::Server server(cdash.handler(), {.latency = 50ms});
  const test::Sandbox box;
  auto start = Clock::now();
  box.ok({"sync", test::FakeCdash::dashboard(server)});
  const double parallel = seconds_since(start);
  const auto requests = server.take_requests();
  box.ok({"sync"});
  const auto repeated = server.take_requests().size();

  HttpClient client({.connections = 1}, server.url(), std::nullopt, AuthScheme::bearer);
  start = Clock::now();
  for (const auto& request : requests) client.get(server.url() + request.target, {});
  const double serial = seconds_since(start);
  fmt::print(
      "first sync: {} requests in {:.2f} s; one after another {:.2f} s: {:.2f} times faster (goal "
      "5)\n",
      requests.size(), parallel, serial, serial / parallel);
  fmt::print("repeat sync: {} requests, {:.1f}% (goal at most 10%)\n", repeated,
             100.0 * static_cast<double>(repeated) / static_cast<double>(requests.size()));
}

/// 60 builds of 2,500 tests, from a server that sends 5 MB/s on each connection.
void first_advice() {
  std::vector<Submission> builds;
  for (int night = 0; night < 14; ++night) {
    for (int build = 0; build < 60; ++build) {
      auto& submission =
          builds.emplace_back(test::night_of(fmt::format("Big-{}-debug", build), night));
      submission.runs.push_back(test::gtest_run(
          "slow", test::twins({{"a", 200}, {"b", 120}}, build % 10 == 0 ? 1 : 0.4)));
      for (int number = 1; number < 2500; ++number) {
        submission.runs.push_back({.test = fmt::format("Package_unit_test_{}_MPI_4", number),
                                   .seconds = number % 100 == 0 ? 100 : 1 + number % 7});
      }
    }
  }
  test::FakeCdash cdash{.builds = up_to_today(std::move(builds))};
  // Replies are made beforehand, so that the server's own work does not take the client's cores.
  std::map<std::string, test::Reply> replies;
  const auto remembered = [&, make = cdash.handler()](const test::Request& request) {
    const auto [reply, is_new] = replies.try_emplace(request.target);
    return is_new ? reply->second = make(request) : reply->second;
  };
  const test::Server server(remembered, {.latency = 50ms, .latency_per_kilobyte = 200us});
  test::Sandbox().ok({"sync", test::FakeCdash::dashboard(server)});

  const test::Sandbox box;
  Workspace workspace({box.cache()});
  const auto start = Clock::now();
  double first = 0;
  Observer observer;
  observer.progress = [&](const Progress& progress) {
    if (first > 0 || progress.phase != "Fetching builds and tests") return;
    Workspace reader({box.cache()});
    const auto findings = assess_timeouts(reader, {}, std::nullopt);
    if (!findings.advice.empty() && findings.advice.front()->change.action() == Action::disable)
      first = seconds_since(start);
  };
  const auto report =
      sync_source(workspace, {.url = test::FakeCdash::dashboard(server)}, {}, observer);
  const double whole = seconds_since(start);
  fmt::print(
      "large project: first advice after {:.2f} s of {:.2f} s for {} runs: {:.1f}% (goal at most "
      "10%)\n",
      first, whole, report.new_runs, 100 * first / whole);
}

}  // namespace

void syncing() {
  parallel_and_repeat();
  first_advice();
}

}  // namespace overrun::bench
