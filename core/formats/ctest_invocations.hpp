#pragma once

#include <map>
#include <set>
#include "model/submission.hpp"

namespace overrun {

/// Sorts the results of a console log into the runs of ctest that printed them, which may overlap,
/// and holds them against ctest's own totals.
class CtestInvocations {
 public:
  /// The names for the invocations that begin from now on.
  std::string site;
  std::string build;

  /// `total` is the N of `k/N`, which of a test's attempts only one has. The reference lasts until
  /// the next call.
  Run& add_result(const std::string& number, std::optional<int> total, Run run);
  void add_summary(int tests, int failures);
  /// From the list below a summary. It counts only if its result line was not seen.
  void add_listed_failure(const std::string& number, Run run);

  bool is_any_open() const { return !open_.empty(); }
  /// `unfinished` are the tests that were still running when the log ended.
  ParsedResults finish(const Names& unfinished);

 private:
  using TestKey = std::pair<std::string, std::string>;  // number and name
  struct Invocation {
    Submission submission;
    std::optional<int> total;
    std::map<TestKey, std::size_t> latest_attempt;  // a place in `submission.runs`
    std::set<TestKey> counted;
    bool has_summary = false;
  };

  Invocation& begin_invocation();
  Invocation& invocation_for(const TestKey& test, std::optional<int> total);
  void check_totals(Names& warnings);

  std::vector<Invocation> all_;
  std::vector<std::size_t> open_;  // places in `all_`, oldest first
  std::optional<std::size_t> last_closed_;
  std::set<std::string> failed_numbers_;
  std::int64_t stated_tests_ = 0;
  std::int64_t stated_failures_ = 0;
  bool mixes_equal_runs_ = false;
  bool has_only_the_list_ = false;
};

}  // namespace overrun
