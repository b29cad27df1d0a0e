#pragma once

#include "support/simulation.hpp"

namespace overrun::test {

/// Three builds on four nights, 2020-03-01 to 04, with three tests each: `slow`, which times out in
/// `gnu-debug`, `broken` and `quick`. Each night brings three commits.
inline std::vector<Submission> small_project(int nights = 4) {
  std::vector<Submission> submissions;
  for (int night = 0; night < nights; ++night) {
    for (const auto& [build, factor] :
         {std::pair{"gnu-debug", 2.1}, {"intel-debug", 1.0}, {"gnu-opt", 0.1}}) {
      auto& submission = submissions.emplace_back(night_of(build, night));
      submission.runs = {
          gtest_run("slow", twins({{"a", 110}, {"b", 40}}, factor)),
          {.test = "broken", .status = Status::failed, .seconds = 2, .output = "it broke"},
          {.test = "quick", .seconds = 1}};
      submission.revision = "rev" + std::to_string(night);
      for (const auto* id : {"a", "b", "c"})
        submission.commits.push_back({submission.revision + id, "author", "message"});
    }
  }
  return submissions;
}

}  // namespace overrun::test
