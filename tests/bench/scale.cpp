#include "benchmarks.hpp"
#include "cost.hpp"
#include "sample/test_xml_writer.hpp"
#include "support/harness.hpp"
#include "support/large_project.hpp"
#include "support/simulation.hpp"

#include <random>

namespace overrun::bench {
namespace {

using Cases = std::vector<PlannedCase>;

/// A folder with result files, a checkout and caches, on which the real program is timed.
class Job {
 public:
  explicit Job(Path folder) : folder_(std::move(folder)) {
    std::filesystem::remove_all(folder_);
    std::filesystem::create_directories(folder_ / "in");
    std::filesystem::create_directories(checkout());
    write_file(checkout() / "CMakeLists.txt", "project(Large CXX)\nenable_testing()\n");
  }

  Path checkout() const { return folder_ / "checkout"; }
  Path next_file(std::string_view name) {
    return folder_ / "in" / fmt::format("{:06}-{}", files_++, name);
  }
  void add(const Submission& submission) {
    write_file(next_file("Test.xml"), write_test_xml(submission));
  }

  /// The cases with a night's noise.
  Cases on_a_night(Cases cases, double pace) {
    std::lognormal_distribution<double> noise(0, 0.02);
    for (auto& planned : cases) planned.seconds *= pace * noise(random_);
    return cases;
  }

  /// Into a new cache.
  double import(const Path& program = test::program("overrun")) const {
    return seconds_of(program, {"import", folder_ / "in"}, cache_of(program));
  }
  double run(const Names& command, const Path& program = test::program("overrun")) const {
    return seconds_of(program, command, folder_ / "nothing");
  }

 private:
  Path cache_of(const Path& program) const {
    return folder_ / (program == test::program("overrun") ? "cache.sqlite" : "other.sqlite");
  }
  double seconds_of(const Path& program, const Names& command, const Path& made) const {
    Names words{program, "--cache", cache_of(program)};
    words.insert(words.end(), command.begin(), command.end());
    return cost_of(words, made, folder_ / "log").seconds;
  }

  Path folder_;
  int files_ = 0;
  std::mt19937 random_{2827};
};

/// Letters, since a number in a name may pass for a version or a parameter.
std::string word_for(int number) {
  std::string word = "k";
  for (; number > 0; number /= 26) word += static_cast<char>('a' + number % 26);
  return word;
}

/// Twins of unlike lengths that take `seconds` in all.
Cases families_of_twins(int count, double seconds) {
  std::vector<std::pair<std::string, double>> families;
  double sum = 0;
  for (int i = 0; i < count; ++i) {
    const auto& [name, weight] = families.emplace_back(word_for(i), 1 + i * 7 % 10 / 10.0);
    sum += 2 * weight;
  }
  return test::twins(families, seconds / sum);
}

struct Project {
  Cases cases = families_of_twins(6, 640);
  int tests = 1;
  int debug_builds = 1;  // near the limit, beside one opt build that is not
  int nights = 5;

  void write(Job& job) const {
    for (int night = 0; night < nights; ++night) {
      for (int build = 0; build <= debug_builds; ++build) {
        const bool is_debug = build > 0;
        const auto name = fmt::format("{}-gnu-{}", word_for(build), is_debug ? "debug" : "opt");
        auto submission = test::night_of(name, night, word_for(build));
        for (int number = 0; number < tests; ++number) {
          submission.runs.push_back(test::gtest_run("test_" + word_for(number),
                                                    job.on_a_night(cases, is_debug ? 1 : 0.3)));
        }
        job.add(submission);
      }
    }
  }
};

/// The seconds of each step, by its name.
using Steps = std::vector<std::pair<std::string, double>>;

Steps import_and_advise(Job& job, const Project& project) {
  project.write(job);
  return {{"import", job.import()}, {"advise", job.run({"advise", "--format=json"})}};
}

Steps cases_in_a_test(Job& job, int count) {
  return import_and_advise(job, {families_of_twins(count / 2, 640)});
}

Steps quick_cases_in_the_search(Job& job, int count) {
  auto cases = families_of_twins(30, 560);
  for (int i = 0; i < count; ++i) cases.push_back({"Quick." + word_for(i), 0.001});
  Project{.cases = cases, .debug_builds = 3}.write(job);
  job.import();
  return {{"advise", job.run({"advise", "--format=json", "--limit", "600"})}};
}

Steps tests_in_a_patch(Job& job, int count) {
  auto steps = import_and_advise(job, {.tests = count});
  steps.emplace_back("patch", job.run({"patch", "--source", job.checkout()}));
  return steps;
}

Steps builds_of_a_test(Job& job, int count) {
  return import_and_advise(job, {.tests = 5, .debug_builds = count});
}

Steps small_xml_files(Job& job, int count) {
  for (int i = 0; i < count; ++i) {
    write_file(job.next_file("report.xml"),
               fmt::format(R"(<testsuites tests="1" timestamp="2020-03-01T06:{0:02}:{1:02}" )"
                           R"(name="AllTests"><testsuite name="S{2}" tests="1"><testcase name="c" )"
                           R"(status="run" time="0.5" classname="S{2}"/></testsuite></testsuites>)",
                           i / 60 % 60, i % 60, i));
  }
  return {{"import", job.import()}};
}

Steps submissions_a_day(Job& job, int count) {
  for (int i = 0; i < count; ++i) {
    auto submission = test::night_of("gnu-debug", 0);
    submission.started = submission.day + std::chrono::minutes(i);
    submission.ended = submission.started + Seconds(20);
    submission.stamp = fmt::format("20200301-{:02}{:02}-Continuous", i / 60, i % 60);
    submission.runs = {test::gtest_run("t", job.on_a_night(families_of_twins(6, 640), 1))};
    job.add(submission);
  }
  return {{"import", job.import()}, {"advise", job.run({"advise", "--format=json"})}};
}

/// In two files, so that the second is matched with the first.
Steps repeats_of_a_name(Job& job, int count) {
  auto submission = test::night_of("gnu-debug", 0);
  for (int i = 0; i < count; ++i) {
    submission.runs.push_back({.test = "t", .seconds = 500 + i * 37 % 1000 / 20.0});
  }
  job.add(submission);
  std::ranges::reverse(submission.runs);
  job.add(submission);
  return {{"import", job.import()},
          {"advise", job.run({"advise", "--format=json", "--limit", "600"})}};
}

struct Axis {
  std::string_view name;
  int count;  // the larger of the two
  Steps (*measure)(Job&, int);
};

constexpr std::array axes{
    Axis{"cases in a test", 20'000, cases_in_a_test},
    Axis{"quick cases in the search", 6'000, quick_cases_in_the_search},
    Axis{"tests in a patch", 3'000, tests_in_a_patch},
    Axis{"builds", 600, builds_of_a_test},
    Axis{"small XML files", 2'500, small_xml_files},
    Axis{"submissions a day", 1'400, submissions_a_day},
    Axis{"repeats of a name", 50'000, repeats_of_a_name},
};

void print_speedup(const Job& job, const Path& other, const Names& command, std::string_view input,
                   int goal) {
  job.import();
  job.import(other);
  const double ours = job.run(command);
  const double theirs = job.run(command, other);
  fmt::print("{} on {}: {:.2f} s against {:.2f} s, {:.1f} times faster (goal {})\n",
             join(command, " "), input, ours, theirs, theirs / ours, goal);
}

}  // namespace

void scale(const std::string& axis, const Path& kept) {
  const test::Sandbox box;
  const auto folder = kept.empty() ? box / "" : kept;
  for (const auto& [name, count, measure] : axes) {
    if (!contains(name, axis)) continue;
    Job small_job(folder / "tenth");
    Job large_job(folder / replace_all(name, " ", "-"));
    const auto tenth = measure(small_job, count / 10);
    const auto whole = measure(large_job, count);
    for (std::size_t i = 0; i < whole.size(); ++i) {
      const auto& [step, seconds] = whole[i];
      fmt::print("{} {}, {}: {:.2f} s, {:.1f} times that of a tenth (goal 12)\n", count, name, step,
                 seconds, seconds / tenth[i].second);
    }
  }
}

void against(const Path& other_program, const Path& kept) {
  const test::Sandbox box;
  const auto folder = kept.empty() ? box / "" : kept;
  Job near_limit(folder / "near-limit");
  Project{.tests = 3'000, .nights = 7}.write(near_limit);
  print_speedup(near_limit, other_program, {"advise", "--format=json"},
                "3,000 tests near their limit", 4);
  Job large(folder / "large");
  test::LargeProject{.nights = 14}.write_reply(large.next_file("reply.json"));
  print_speedup(large, other_program, {"risks", "--format=json"}, "14 nights of the large project",
                3);
}

}  // namespace overrun::bench
