#include "support/large_project.hpp"
#include <array>
#include <cmath>
#include <fstream>
#include <random>
#include "cache/store.hpp"
#include "sample/test_xml_writer.hpp"
#include "support/simulation.hpp"

namespace overrun::test {
namespace {

std::string build_name(int build) {
  constexpr std::array compilers{"gnu", "intel", "clang", "cuda-8.0", "cuda-9.0"};
  return fmt::format("Large-atdm-system{}-{}-{}", static_cast<char>('a' + build / 10),
                     compilers[static_cast<std::size_t>(build / 2 % 5)],
                     build % 2 == 0 ? "debug" : "opt");
}

const std::vector<double>& usual_seconds(int tests) {
  static std::vector<double> seconds;
  static std::mt19937 random(2827);
  static std::lognormal_distribution<double> times(std::log(2), 1.3);
  while (std::ssize(seconds) < tests)
    seconds.push_back(seconds.size() % 100 == 0 ? 90 + static_cast<double>(random() % 100)
                                                : std::min(times(random), 80.0));
  return seconds;
}

}  // namespace

std::string LargeProject::test_name(int test) {
  constexpr std::array packages{"KokkosKernels", "TpetraCore", "MueLu",  "PanzerAdaptersSTK",
                                "Intrepid2",     "Belos",      "Ifpack2"};
  return fmt::format("{}_UnitTests_group{}_MPI_{}", packages[static_cast<std::size_t>(test % 7)],
                     test, test % 3 == 0 ? 1 : 4);
}

Submission LargeProject::submission(int night, int build) const {
  auto result = night_of(build_name(build), night, fmt::format("site{}", build / 10));
  const std::int64_t id = 4'000'000 + night * 100 + build;
  result.project = "Large";
  result.origin = Origin::cdash_index;
  result.revision = digest(std::to_string(night)).substr(0, 7);
  result.url = fmt::format("https://cdash.example.org/buildSummary.php?buildid={}", id);
  result.run_link = "https://cdash.example.org/testDetails.php?test={test}&build={build}";
  std::mt19937 random(static_cast<unsigned>(id));
  std::normal_distribution<double> noise(0, 0.04);
  const double pace = (build % 2 == 0 ? 3 : 1) * (1.1 - 0.005 * build) * std::exp(noise(random));
  const auto& usual = usual_seconds(tests);
  for (int test = 0; test < tests; ++test) {
    const double seconds =
        std::round(100 * usual[static_cast<std::size_t>(test)] * pace * std::exp(noise(random))) /
        100;
    Run run{.test = test_name(test),
            .status = seconds >= simulated_limit ? Status::timeout : Status::passed,
            .seconds = std::min(seconds, simulated_limit)};
    if (with_output && test % 100 == 0 && build % 2 == 0 && night > last_night - 3)
      run = gtest_run(
          run.test,
          twins({{"solve", 0.25}, {"multiply", 0.12}, {"colour", 0.08}, {"sort", 0.05}}, seconds));
    if (test % 500 == 250 && build % 4 == 1 && night > last_night - 2 - test / 100)
      run.status = Status::failed;
    run.detail = run.status == Status::passed   ? "Completed"
                 : run.status == Status::failed ? "Completed (Failed)"
                                                : "Completed (Timeout)";
    run.processors = test % 3 == 0 ? 1 : 4;
    run.server_test = 50'000'000 + (std::int64_t{night} * builds + build) * tests + test;
    run.server_build = id;
    result.runs.push_back(std::move(run));
  }
  return result;
}

void LargeProject::each_submission(const std::function<void(const Submission&)>& visit) const {
  for (int night = last_night - nights + 1; night <= last_night; ++night) {
    for (int build = 0; build < builds; ++build) visit(submission(night, build));
  }
}

void LargeProject::write_cache(const Path& file) const {
  Cache cache(file);
  each_submission([&](const Submission& made) { store(cache, made); });
}

void LargeProject::write_reply(const Path& file) const {
  std::ofstream out(file);
  const char* separator = R"({"version":"2.6.0","builds":[)";
  each_submission([&](const Submission& made) {
    const auto started = instant_text(made.started).substr(0, 19);
    for (const auto& run : made.runs) {
      out << std::exchange(separator, ",")
          << fmt::format(
                 R"({{"testname":"{0}","site":"{1}","buildName":"{2}","buildstarttime":"{3} UTC","time":{4},"prettyTime":"{4}s",)"
                 R"("details":"{5}\n","siteLink":"viewSite.php?siteid=223","buildSummaryLink":"buildSummary.php?buildid={6}",)"
                 R"("testDetailsLink":"testDetails.php?test={7}&build={6}","status":"{8}","statusclass":"normal","nprocs":{9},)"
                 R"("procTime":{10:.2f},"prettyProcTime":"{10:.2f}s"}})",
                 run.test, made.site, made.build, started, *run.seconds, run.detail,
                 *run.server_build, *run.server_test,
                 run.status == Status::passed ? "Passed" : "Failed", *run.processors,
                 *run.seconds * *run.processors);
    }
  });
  out << R"(],"filterdata":{"filters":[{"field":"site","value":"s"},{"field":"buildname","value":"L"}]},"projectname":"Large"})";
}

}  // namespace overrun::test
