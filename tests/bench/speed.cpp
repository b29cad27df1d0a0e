#include <fstream>
#include "base/process.hpp"
#include "benchmarks.hpp"
#include "cost.hpp"
#include "frameworks/frameworks.hpp"
#include "support/harness.hpp"
#include "support/large_project.hpp"
#include "support/simulation.hpp"

namespace overrun::bench {
namespace {

namespace fs = std::filesystem;

/// What a user would write in a few minutes.
constexpr auto python_import = R"py(
import json, sqlite3, sys
rows = json.load(open(sys.argv[1]))["builds"]
db = sqlite3.connect(sys.argv[2])
db.execute("CREATE TABLE run(site, build, started, test, status, seconds, details, link, PRIMARY KEY(site, build, started, test))")
db.executemany("INSERT OR REPLACE INTO run VALUES (?,?,?,?,?,?,?,?)", ((r["site"], r["buildName"], r["buildstarttime"],
    r["testname"], r["status"], r["time"], r["details"], r["testDetailsLink"]) for r in rows))
db.commit()
)py";

void imports(const test::Sandbox& box) {
  const auto import_of = [&](const test::LargeProject& project) {
    project.write_reply(box / "reply.json");
    return cost_of({test::program("overrun"), "--cache", box.cache(), "import", box / "reply.json"},
                   box.cache(), box / "log");
  };
  const auto tenth = import_of({.builds = 40, .nights = 1, .with_output = false});
  const test::LargeProject million{.builds = 40, .nights = 10, .with_output = false};
  const auto ours = import_of(million);
  const auto script =
      cost_of({"python3", "-c", python_import, box / "reply.json", box / "python.db"},
              box / "python.db", box / "log");
  const auto per_run = [&](const Path& file) {
    return static_cast<double>(fs::file_size(file)) / static_cast<double>(million.runs());
  };
  fmt::print(
      "import of 1 million rows: {:.2f} s in {:.0f} MB; Python {:.2f} s in {:.0f} MB; {:.1f} times "
      "faster (goal 5, under 300 MB)\n",
      ours.seconds, ours.megabytes, script.seconds, script.megabytes,
      script.seconds / ours.seconds);
  fmt::print("cache: {:.1f} bytes a run; Python {:.0f} (goal 32)\n", per_run(box.cache()),
             per_run(box / "python.db"));
  fmt::print(
      "a tenth of the rows: {:.2f} s in {:.0f} MB, so ten times the input takes {:.1f} times the "
      "time (goal 12) and {:.1f} times the memory (goal flat)\n",
      tenth.seconds, tenth.megabytes, ours.seconds / tenth.seconds,
      ours.megabytes / tenth.megabytes);
}

void logs(const test::Sandbox& box) {
  for (const int chatter : {20, 0}) {
    std::vector<std::pair<std::string, double>> families;
    for (int i = 0; i < 100; ++i)
      families.emplace_back(fmt::format("sparse_algorithm{}", i), 0.123);
    std::string lines;
    for (int i = 0; i < chatter; ++i)
      lines += fmt::format(
          "Iteration {}: residual norm = {:.6e}, with time {:.3f} in the preconditioner\n", i,
          1.0 / (i + 1), 0.01 * i);
    const auto program = replace_all(*test::gtest_run("t", test::twins(families)).output,
                                     "[       OK ]", lines + "[       OK ]");
    const auto file = box / "gtest.log";
    std::size_t programs = 0;
    for (std::ofstream out(file); programs * program.size() < 200'000'000; ++programs)
      out << program;
    const auto grep = cost_of({"env", "LC_ALL=C", "grep", "-c", "-F", "[       OK ]", file},
                              box / "none", box / "log")
                          .seconds;
    std::size_t cases = 0;
    const auto ours = best_seconds(3, [&] {
      const RandomAccessFile log(file);
      cases = 0;
      for (std::size_t i = 0; i < programs; ++i)
        cases += read_case_log(log.read(i * program.size(), program.size())).cases.size();
    });
    fmt::print(
        "gtest logs, 200 MB, {} lines of output a case: {} cases in {:.3f} s; grep -c {} in {:.3f} "
        "s; {:.2f} of its speed (goal 0.25)\n",
        chatter, cases, ours, trim(test::read(box / "log")), grep, grep / ours);
  }
}

void windows(const Path& folder) {
  for (const int nights : {14, 365}) {
    const test::LargeProject project{.nights = nights};
    const auto cache = folder / fmt::format("large-{}.sqlite", nights);
    if (!fs::exists(cache)) {
      project.write_cache(cache.string() + ".part");
      fs::rename(cache.string() + ".part", cache);
    }
    fmt::print("window on {} nights, {} runs, {:.1f} bytes a run:\n", nights, project.runs(),
               static_cast<double>(fs::file_size(cache)) / static_cast<double>(project.runs()));
    const auto end = run_process({{"xvfb-run", "-a", "-s", "-screen 0 1920x1080x24",
                                   test::program("overrun-window-bench"), cache},
                                  {},
                                  [](std::string_view line) {
                                    if (line.starts_with("  ")) fmt::print("{}\n", line);
                                  }});
    if (!end.succeeded()) throw Error("the window's benchmark {}: {}", end.text(), end.last_lines);
  }
}

}  // namespace

void speed(const std::string& part, const Path& kept) {
  const test::Sandbox box;
  if (part == "all" || part == "import") imports(box);
  if (part == "all" || part == "logs") logs(box);
  if (part == "all" || part == "window") windows(kept.empty() ? box / "" : kept);
}

void trace() {
  const test::Sandbox box;
  const auto microseconds = [](const Names& words) {
    double best = 1e9;
    for (int i = 0; i < 5; ++i) {
      run_process({words, {}, [&](std::string_view line) {
                     if (line.starts_with("microseconds"))
                       best =
                           std::min(best, std::stod(std::string(line.substr(line.find(':') + 1))));
                   }});
    }
    return best;
  };
  const double plain = microseconds({test::program("traced-program"), "--gtest_filter=Demo.many"});
  const double traced = microseconds({test::program("overrun"), "trace", "--case", "Demo.many",
                                      "--", test::program("traced-program")});
  fmt::print(
      "a kernel with a label of 300 characters: {:.3f} µs alone, {:.3f} µs traced; {:.3f} µs more "
      "(goal 2)\n",
      plain, traced, traced - plain);
}

}  // namespace overrun::bench
