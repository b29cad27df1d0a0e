#include "report/setup_text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace overrun {
namespace {

/// With fewer, a forecast's interval is wide and a change cannot be told from a bad night.
constexpr std::size_t enough_nights = 5;

std::string listed_names(const std::set<std::string>& names) {
  constexpr std::size_t most_named = 2;
  return some_of({names.begin(), names.end()}, most_named);
}

SetupPoint point_for_missing_times(MissingTimes why, const std::string& tests) {
  SetupPoint point{.topic = "case times"};
  switch (why) {
    case MissingTimes::truncated:
      point.finding = "CTest cuts off the output of " + tests + ".";
      point.cure = "`overrun patch --keep-output` lifts the cap.";
      break;
    case MissingTimes::not_asked:
      point.finding = "The framework prints none for " + tests + ".";
      point.cure = "`overrun patch --remedy investigate` switches them on.";
      break;
    case MissingTimes::dropped:
      point.finding = "The logs hold no output for " + tests + ".";
      point.cure = "Run ctest with -V, or import Testing/Temporary/LastTest.log.";
      break;
    case MissingTimes::not_fetched:
      point.finding = "The output of " + tests + " has not been fetched.";
      point.cure = "`overrun sync --outputs 2000` fetches more.";
      break;
    case MissingTimes::held_back:
      point.finding = "A timeout loses the report of " + tests + ".";
      point.cure = "Use the framework's console format.";
      break;
  }
  return point;
}

}  // namespace

std::vector<SetupPoint> setup_points(const SetupGaps& gaps) {
  std::vector<SetupPoint> points;
  for (const auto& [why, tests] : gaps.tests_without_times)
    points.push_back(point_for_missing_times(why, listed_names(tests)));
  if (points.empty())
    points.push_back({"", "case times", "None is known to be missing for a test at risk."});

  const auto points_before_limits = points.size();
  const std::string give_limit =
      "A test near an unknown limit goes unnoticed. Give it with --limit or in the policy, or "
      "import a log of ctest -V.";
  if (!gaps.builds_without_limit.empty()) {
    points.push_back(
        {"", "limit",
         fmt::format("Nothing shows it in {}.", listed_names(gaps.builds_without_limit)),
         give_limit});
  }
  if (!gaps.tests_with_doubtful_limit.empty()) {
    points.push_back(
        {"", "limit",
         fmt::format("It is only a guess for {}.", listed_names(gaps.tests_with_doubtful_limit)),
         give_limit});
  }
  if (points.size() == points_before_limits)
    points.push_back({"", "limit", "Every build shows its time limit."});

  auto& mode =
      points.emplace_back(SetupPoint{"", "mode", "Every build is known as debug or optimised."});
  if (!gaps.builds_without_mode.empty()) {
    mode.finding = fmt::format("It is unknown for {}.", listed_names(gaps.builds_without_mode));
    mode.cure =
        R"(An optimised build keeps all its cases. Say which are, with facets = { mode = "opt" } under [[build]] in the policy.)";
  }

  auto& history = points.emplace_back(SetupPoint{
      "", "history", fmt::format("There are results for {}.", counted(gaps.nights, "night"))});
  if (gaps.nights < enough_nights)
    history.cure =
        fmt::format("Sync or import earlier ones: under {}, forecasts are wide.", enough_nights);
  for (auto& point : points) point.project = gaps.project;
  return points;
}

SetupPoint checkout_point(const std::optional<Path>& checkout) {
  if (!checkout) {
    return {"", "checkout",
            "None is given, so the advice may be one that your project cannot express.",
            "Give --source DIR to advise and patch."};
  }
  if (std::error_code absent; !std::filesystem::exists(*checkout / "CMakeLists.txt", absent) &&
                              !std::filesystem::exists(*checkout / "cmake", absent)) {
    return {"", "checkout", checkout->string() + " has no CMakeLists.txt.",
            "Give the project's top folder."};
  }
  return {"", "checkout", checkout->string() + " is a CMake project."};
}

Record setup_record(const SetupPoint& point) {
  return {{"project", known(point.project)},
          {"topic", point.topic},
          {"ok", point.cure.empty()},
          {"finding", point.finding},
          {"cure", known(point.cure)}};
}

std::string setup_text(const std::vector<SetupPoint>& points) {
  std::set<std::string> projects;
  Names topics;
  for (const auto& point : points) {
    if (!point.project.empty()) projects.insert(point.project);
    if (!has(topics, point.topic)) topics.emplace_back(point.topic);
  }
  std::string text;
  Names in_order;
  for (const auto& topic : topics) {
    std::string findings;
    Names cures;
    for (const auto& point : points) {
      if (point.topic != topic || point.cure.empty()) continue;
      const auto place = projects.size() > 1 && !point.project.empty() ? point.project + ": " : "";
      findings += wrapped(one_line(place + point.finding), "  ");
      if (!has(cures, point.cure)) cures.push_back(point.cure);
    }
    if (cures.empty()) {
      in_order.push_back(topic);
    } else {
      text +=
          fmt::format("To improve: {}\n{}{}", topic, findings, wrapped(join(cures, " "), "  > "));
    }
  }
  if (!in_order.empty()) text += "In order: " + join(in_order, ", ") + "\n";
  return text;
}

}  // namespace overrun
