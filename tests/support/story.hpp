#pragma once

#include "support/harness.hpp"
#include "support/simulation.hpp"
#include "workspace/findings.hpp"

#include <deque>

namespace overrun::test {

using Cases = std::vector<PlannedCase>;

/// Six families of twins, which take `seconds` in all. The first is the slowest.
Cases cases_taking(double seconds);

/// How the test `t` runs on a night.
struct Tonight {
  Cases cases;
  double limit = simulated_limit;
  std::string filter;
  std::string site = "node";
  double machine = 1;  // slows the other tests too
};

/// A history that a test tells night by night, and asks about through a workspace.
class Story {
 public:
  Story();

  /// The test `t` and eight quick ones. It can be changed until the next question.
  Submission& add(const std::string& build, int night, const Tonight& tonight);
  /// The nights from `first` up to `end`.
  void add_nights(const std::string& build, int first, int end, const Tonight& tonight);

  /// Each of these stores what was added. The answers last as long as the story.
  const Findings& ask(const Filter& filter = {}, std::optional<double> limit = std::nullopt);
  const Risk& risk(const std::string& build = "gnu-debug", const std::string& test = "t");
  /// Throws if the test got no closer look.
  const Advice& advice(const std::string& build = "gnu-debug", const std::string& test = "t");
  Workspace& workspace();
  const Sandbox& box() const { return box_; }

 private:
  Sandbox box_;
  Workspace workspace_;
  std::deque<Submission> unstored_;
  std::deque<Findings> answers_;
};

}  // namespace overrun::test
