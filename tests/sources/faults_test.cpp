#include "sample/test_xml_writer.hpp"
#include "sources/http.hpp"
#include "support/fake_cdash.hpp"
#include "support/harness.hpp"
#include "support/small_project.hpp"

#include <gmock/gmock.h>

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

namespace overrun::test {
namespace {

using namespace testing;
using namespace std::chrono_literals;

void expect_one_line(const Sandbox& box, const Names& line, const char* cause) {
  const auto before = read(box.cache());
  const auto result = box.run(line);
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.err, HasSubstr(cause));
  EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << result.err;
  EXPECT_EQ(read(box.cache()), before);
}

TEST(Faults, GiveOneClearLineAndLeaveTheCacheAsItWas) {
  const Sandbox box;
  const auto xml = write_test_xml(small_project().front());
  box.ok({"import", box.write("Test.xml", xml)});
  expect_one_line(box, {"import", box.write("cut.xml", xml.substr(0, xml.size() / 2))}, "cut off");
  expect_one_line(box, {"import", box.write("notes.txt", "hello")}, "no test results");
  expect_one_line(box, {"import", box / "absent"}, "No such file");
  expect_one_line(box, {"sync", "file:///etc/index.php?project=a"}, "http://");
  expect_one_line(box, {"sync", "http://me:pw@127.0.0.1/index.php?project=a"}, "netrc");

  Reply reply;
  std::optional<Server> server;
  server.emplace([&](const Request&) { return reply; });
  const Names sync{"sync", server->url() + "/index.php?project=a"};
  for (const auto& [answer, cause] :
       {std::pair{Reply{200, R"({"error":"This project does not exist."})"}, "does not exist"},
        {{200, "<!DOCTYPE html><form><input type=password></form>"}, "login page"},
        {{404, "<html>gone</html>"}, "404"},
        {{200, "{}"}, "not a CDash"},
        {{302, "", {{"Location", "file:///nowhere"}}}, "redirect"}}) {
    reply = answer;
    expect_one_line(box, sync, cause);
  }
  server.reset();
  expect_one_line(box, sync, "no reply from");
}

TEST(Faults, AResetDuringTheTlsHandshakeIsTriedAgain) {
  // A server that does not speak TLS ends each handshake like that.
  const Server server([](const Request&) { return Reply{}; });
  HttpClient http({.first_delay = 1ms}, server.url(), std::nullopt, AuthScheme::bearer);
  EXPECT_EQ(http.get(replace_all(server.url(), "http:", "https:"), {}).status, 0);
  EXPECT_EQ(http.requests_made(), 4);
}

TEST(Faults, ATokenNeverFollowsARedirectToAnotherServer) {
  Server other([](const Request&) { return Reply{200, "{}"}; });
  Server ours([&](const Request&) {
    return Reply{302, "", {{"Location", other.url() + "/x"}, {"Set-Cookie", "session=1"}}};
  });
  for (const auto scheme : {AuthScheme::bearer, AuthScheme::basic}) {
    EXPECT_EQ(HttpClient({}, ours.url(), Credential{"me", "token"}, scheme)
                  .get(ours.url() + "/x", {})
                  .status,
              200);
    EXPECT_NE(ours.take_requests().at(0).header("Authorization"), "");
    const auto arrived = other.take_requests().at(0);
    EXPECT_EQ(arrived.header("Authorization") + arrived.header("Cookie"), "");
  }
}

TEST(Faults, RetryAfterIsHonoured) {
  std::vector<std::chrono::steady_clock::time_point> times;
  const Server server([&](const Request&) {
    times.push_back(std::chrono::steady_clock::now());
    return times.size() == 1 ? Reply{429, "", {{"Retry-After", "1"}}} : Reply{200, "fine"};
  });
  EXPECT_EQ(HttpClient({}, server.url(), {}, AuthScheme::bearer).get(server.url() + "/", {}).body,
            "fine");
  EXPECT_GE(times.at(1) - times.at(0), 1s);
}

TEST(Faults, AStallTimesOut) {
  const Server server([](const Request&) { return Reply{200, "late"}; }, {.latency = 4s});
  EXPECT_THAT(HttpClient({.stall = 1s}, server.url(), {}, AuthScheme::bearer)
                  .get(server.url() + "/", {})
                  .error,
              HasSubstr("stalled"));
}

TEST(Faults, RequestsShareSixKeptConnections) {
  const Sandbox box;
  FakeCdash cdash{.builds = small_project(14)};
  const Server server(cdash.handler(), {.latency = 30ms});
  box.ok({"sync", FakeCdash::dashboard(server), "--to", "2020-03-14"});
  EXPECT_THAT(server.most_at_once(), AllOf(Gt(1), Le(6)));
  EXPECT_LE(server.connections(), 6);
}

TEST(Faults, TlsIsVerifiedAndACustomCaWorks) {
  const Sandbox box;
  ASSERT_EQ(box.shell("openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out ca.pem -subj "
                      "/CN=test -addext subjectAltName=IP:127.0.0.1")
                .code,
            0);
  FakeCdash cdash{.builds = small_project()};
  const Server server(cdash.handler(), {.certificate = box / "ca.pem", .key = box / "key.pem"});
  EXPECT_THAT(box.run({"sync", FakeCdash::dashboard(server)}).err, HasSubstr("certificate"));
  box.ok({"sync", FakeCdash::dashboard(server), "--to", "2020-03-01", "--ca-file", box / "ca.pem"});
  box.ok({"sync", "--to", "2020-03-04"});
  EXPECT_THAT(box.json({"runs"}), SizeIs(36));
}

TEST(Faults, TheProxyVariablesWork) {
  const Sandbox box;
  Server target([](const Request&) { return Reply{404}; });
  Server proxy([](const Request&) { return Reply{404}; });
  box.shell(fmt::format("env -u no_proxy -u NO_PROXY http_proxy={} '{}' sync '{}'", proxy.url(),
                        program("overrun").string(), FakeCdash::dashboard(target)));
  EXPECT_THAT(proxy.take_requests().at(0).target, StartsWith(target.url()));
  EXPECT_THAT(target.take_requests(), IsEmpty());
}

/// Returns whether the kill came before the program's own end.
bool run_and_kill(Names line, std::chrono::microseconds after) {
  std::vector<char*> argv;
  for (auto& word : line) argv.push_back(word.data());
  argv.push_back(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    close(STDERR_FILENO);
    execv(argv[0], argv.data());
    _exit(127);
  }
  std::this_thread::sleep_for(after);
  kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  return WIFSIGNALED(status);
}

TEST(Faults, FailingRequestsAndAHundredKillsEndInTheCleanCache) {
  FakeCdash cdash{.builds = small_project(14)};
  Server server(cdash.handler(), {.latency = 5ms});
  const Names sync{"sync", FakeCdash::dashboard(server), "--to", "2020-03-14"};
  const Sandbox clean;
  clean.ok(sync);
  server.set_fault_rate(0.3);
  std::mt19937 random(4);
  // A fresh cache whenever a sync gets through, so that every kill strikes unfinished work.
  for (int kills = 0; kills < 100;) {
    const Sandbox box;
    Names line{program("overrun"), "--cache", box.cache()};
    line.insert(line.end(), sync.begin(), sync.end());
    while (kills < 100 && run_and_kill(line, std::chrono::microseconds(random() % 200'000)))
      ++kills;
    for (int attempt = 0; attempt < 3 && box.run(sync).code != 0;) ++attempt;
    ASSERT_EQ(box.dump(), clean.dump());
  }
}

}  // namespace
}  // namespace overrun::test
