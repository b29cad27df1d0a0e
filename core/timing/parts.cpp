#include "timing/parts.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace overrun {
namespace {

constexpr std::array<std::string_view, 2> part_words{"_part", "_shard"};
/// A name with a higher number is no part of ours.
constexpr int highest_part = 64;

TestHistory* whole_of(std::vector<TestHistory>& tests, const TestHistory& part) {
  const auto name = whole_test_name(part.test);
  if (name == part.test) return nullptr;
  const auto found = std::ranges::lower_bound(tests, name, {}, &TestHistory::test);
  return found != tests.end() && found->test == name ? &*found : nullptr;
}

/// `others` counts the parts besides the first in each submission.
void set_parts(TestHistory& test, const std::map<SubmissionId, int>& others) {
  for (auto& series : test.series) {
    int parts = 1;
    for (auto& run : series.runs) {
      // Only a complete submission shows that parts are gone.
      if (const auto found = others.find(run.key.submission); found != others.end()) {
        const bool is_complete = run.submission->extent == Extent::complete;
        parts = is_complete ? found->second + 1 : std::max(parts, found->second + 1);
      } else if (run.submission->extent == Extent::complete) {
        parts = 1;
      }
      run.parts = parts;
    }
  }
}

bool is_same_place(const Series& a, const Series& b) {
  return a.build() == b.build() && (a.pooled || a.site() == b.site());
}

}  // namespace

std::string_view whole_test_name(std::string_view test) {
  for (const auto word : part_words) {
    const auto at = test.rfind(word);
    if (at == std::string_view::npos) continue;
    const auto number = parse_integer(test.substr(at + word.size()));
    if (number >= 2 && number <= highest_part) return test.substr(0, at);
  }
  return test;
}

int part_number(std::string_view test) {
  if (whole_test_name(test) == test) return 1;
  return static_cast<int>(*parse_integer(test.substr(test.find_last_not_of("0123456789") + 1)));
}

Names possible_part_names(const std::string& test) {
  Names names{test};
  for (const auto word : part_words) {
    for (int number = 2; number <= highest_part; ++number)
      names.push_back(test + std::string(word) + std::to_string(number));
  }
  return names;
}

void count_parts(std::vector<TestHistory>& tests) {
  std::map<std::string, std::map<SubmissionId, int>> others_by_test;
  for (auto& test : tests) {
    const auto* whole = whole_of(tests, test);
    if (whole == nullptr) continue;
    test.part_of = whole->test;
    auto& others = others_by_test[whole->test];
    for (const auto& series : test.series) {
      for (const auto& run : series.runs) {
        if (run.key.occurrence == 0) ++others[run.key.submission];
      }
    }
  }
  for (auto& test : tests) {
    if (const auto found = others_by_test.find(test.whole_test()); found != others_by_test.end())
      set_parts(test, found->second);
  }
}

void continue_histories(std::vector<TestHistory>& tests) {
  for (auto& part : tests) {
    const auto* whole = whole_of(tests, part);
    if (whole == nullptr) continue;
    for (auto& series : part.series) {
      const auto own = std::ranges::find_if(
          whole->series, [&](const Series& other) { return is_same_place(series, other); });
      if (own == whole->series.end()) continue;
      const auto first = series.runs.front().submission->started;
      const auto split_at = std::ranges::find_if(
          own->runs, [&](const StoredRun& run) { return run.submission->started >= first; });
      series.runs.insert(series.runs.begin(), own->runs.begin(), split_at);
    }
  }
}

RunList slowest_parts(const std::vector<TestHistory>& parts) {
  const auto slowness = [](const StoredRun& run) {
    return std::pair(run.timed_out(), run.seconds);
  };
  std::map<std::pair<Instant, SubmissionId>, const StoredRun*> by_submission;
  for (const auto& part : parts) {
    for (const auto& series : part.series) {
      for (const auto& run : series.runs) {
        auto*& slowest = by_submission[{run.submission->started, run.key.submission}];
        if (slowest == nullptr || slowness(run) > slowness(*slowest)) slowest = &run;
      }
    }
  }
  RunList runs;
  for (const auto& [submission, run] : by_submission) runs.push_back(run);
  return runs;
}

}  // namespace overrun
