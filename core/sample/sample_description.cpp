#include "sample/sample_description.hpp"

#include "frameworks/frameworks.hpp"
#include "sample/sample_values.hpp"
#include "sample/simulated_run.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace overrun {
namespace {

using namespace sample_values;

// How far the filler strays from the description's times, as a share of them.
constexpr double family_spread_between_builds = 0.08;  // unless a build sets its own `quirk`
constexpr double test_spread_between_builds = 0.2;
constexpr double nightly_spread_with_cases = 0.02;
constexpr double nightly_spread_without_cases = 0.05;

class Reconstruction {
 public:
  explicit Reconstruction(std::string_view description)
      : root_(description, "sample"),
        tests_(root_.tables("test")),
        figures_(root_.tables("figure")),
        move_(root_.table("move")) {}

  std::vector<Submission> submissions() {
    std::vector<Submission> all;
    for (auto& build : root_.tables("build")) {
      Names nights;
      build.read("nights", nights);
      for (auto night = day(root_, "first_day"); night <= day(root_, "last_day");
           night += Days(1)) {
        if (nights.empty()) all.push_back(submission(build, night, text(build, "site")));
        // Each entry is a day and the site that reported on it.
        const auto listed = std::ranges::find_if(
            nights, [&](const auto& entry) { return entry.starts_with(day_text(night)); });
        if (listed != nights.end())
          all.push_back(submission(build, night, split(*listed, " ").back()));
      }
    }
    return all;
  }

 private:
  static constexpr double overhead = 0.4;  // a run's seconds outside its cases

  /// The description's times are those after one site's move to a slower machine.
  double machine_factor(const std::string& site, Day night) {
    const bool before_move = site == text(move_, "site") && night < day(move_, "day");
    if (before_move) return 1 / number(move_, "slowdown", 1);
    return 1;
  }

  /// Gives the cases a figure's times, and scales the others to its total.
  static void fit_to_figure(std::vector<PlannedCase>& cases, TomlTable& figure) {
    auto pinned = figure.table("cases");
    double fixed = overhead;
    double scalable = 0;
    for (auto& planned : cases) {
      planned.seconds = number(pinned, planned.name, planned.seconds);
      if (pinned.has(planned.name)) {
        fixed += planned.seconds;
      } else {
        scalable += planned.seconds;
      }
    }
    const double factor = (number(figure, "total", fixed + scalable) - fixed) / scalable;
    for (auto& planned : cases) {
      if (!pinned.has(planned.name)) planned.seconds *= factor;
    }
  }

  std::vector<PlannedCase> cases_of(TomlTable& test, TomlTable& build, const std::string& site,
                                    Day night) {
    const auto test_name = text(test, "name");
    const auto build_name = text(build, "name");
    auto speeds = build.table("speeds");
    std::vector<PlannedCase> cases;
    for (auto& entry : test.tables("cases")) {
      const auto name = text(entry, "name");
      const double quirk = jitter(build_name + split_case_name(name).family,
                                  number(build, "quirk", family_spread_between_builds));
      const double test_speed = number(speeds, test_name, number(build, "speed", 1));
      const double case_speed = number(speeds, name, test_speed);
      cases.push_back({name, number(entry, "seconds", 0) * case_speed * quirk});
    }
    const auto scale = [&](double factor) {
      for (auto& planned : cases) planned.seconds *= factor;
    };
    const auto is_ours = [&](TomlTable& figure) {
      return text(figure, "build") == build_name && text(figure, "test") == test_name;
    };
    for (auto& figure : figures_) {
      if (!is_ours(figure) || !figure.has("typical")) continue;
      scale(machine_factor(site, day(figure, "day")));
      fit_to_figure(cases, figure);
      scale(number(figure, "typical", 1) / machine_factor(site, day(figure, "day")));
    }
    scale(machine_factor(site, night) *
          jitter(build_name + test_name + day_text(night), nightly_spread_with_cases));
    for (auto& planned : cases)
      planned.seconds *=
          jitter(build_name + planned.name + day_text(night), nightly_spread_with_cases);
    for (auto& figure : figures_) {
      if (is_ours(figure) && day(figure, "day") == night) fit_to_figure(cases, figure);
    }
    return cases;
  }

  Submission submission(TomlTable& build, Day night, const std::string& site) {
    const auto build_name = text(build, "name");
    Submission result;
    result.project = text(root_, "project");
    result.site = site;
    result.build = text(root_, "build_prefix") + build_name;
    result.day = night;
    result.started = night + nightly_start;
    auto filters = build.table("filters");
    bool truncates = false;
    build.read("truncates", truncates);
    for (auto& test : tests_) {
      const auto name = text(test, "name");
      if (!glob_matches(text(test, "builds", "*"), build_name)) continue;
      Run run{.test = name, .output = "End Result: TEST PASSED\n"};
      if (test.has("cases")) {
        run = simulate_gtest(name, cases_of(test, build, site, night), text(filters, name),
                             overhead, number(root_, "limit", 0));
      } else {
        run.seconds = number(test, "seconds", 0) * number(build, "speed", 1) *
                      machine_factor(site, night) *
                      jitter(build_name + name, test_spread_between_builds) *
                      jitter(build_name + name + day_text(night), nightly_spread_without_cases);
      }
      run.command =
          fmt::format("mpiexec \"-np\" \"1\" \"{}.exe\"", name.substr(0, name.find("_MPI_")));
      if (filters.has(name))
        run.command += fmt::format(" \"--gtest_filter={}\"", text(filters, name));
      if (truncates) truncate_like_ctest(run);
      result.runs.push_back(std::move(run));
    }
    return result;
  }

  TomlTable root_;
  std::vector<TomlTable> tests_;
  std::vector<TomlTable> figures_;
  TomlTable move_;
};

}  // namespace

std::vector<Submission> reconstruct(std::string_view description) {
  return Reconstruction(description).submissions();
}

}  // namespace overrun
