#include "support/story.hpp"

#include "cache/store.hpp"

namespace overrun::test {

Cases cases_taking(double seconds) {
  return twins({{"gs", 120}, {"trsv", 90}, {"spgemm", 70}, {"spmv", 40}, {"add", 20}, {"sort", 10}},
               seconds / 700);
}

Story::Story() : workspace_({.cache = box_.cache()}) {}

Submission& Story::add(const std::string& build, int night, const Tonight& tonight) {
  auto& submission = unstored_.emplace_back(night_of(build, night, tonight.site));
  submission.group = "Nightly";
  const double pace = tonight.machine * (1 + 0.01 * (night % 3));
  auto cases = tonight.cases;
  for (auto& planned : cases) planned.seconds *= pace;
  submission.runs.push_back(simulate_gtest("t", cases, tonight.filter, 0.1, tonight.limit));
  submission.runs.back().command = "program";
  for (int i = 0; i < 8; ++i)
    submission.runs.push_back({.test = fmt::format("quick{}", i), .seconds = (2 + i) * pace});
  return submission;
}

void Story::add_nights(const std::string& build, int first, int end, const Tonight& tonight) {
  for (int night = first; night < end; ++night) add(build, night, tonight);
}

Workspace& Story::workspace() {
  for (const auto& submission : unstored_) store(workspace_.cache(), submission);
  unstored_.clear();
  return workspace_;
}

const Findings& Story::ask(const Filter& filter, std::optional<double> limit) {
  return answers_.emplace_back(assess_timeouts(workspace(), filter, limit));
}

const Risk& Story::risk(const std::string& build, const std::string& test) {
  for (const auto* found : ask().risks) {
    if (found->build == build && found->test == test) return *found;
  }
  throw Error("{} has no runs in {}", test, build);
}

const Advice& Story::advice(const std::string& build, const std::string& test) {
  const auto* found = ask().advice_for("Demo", test, build);
  if (found == nullptr) throw Error("{} got no closer look in {}", test, build);
  return *found;
}

}  // namespace overrun::test
