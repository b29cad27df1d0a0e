#pragma once

#include "model/submission.hpp"
#include "sources/files/local_files.hpp"

#include <map>
#include <set>

namespace overrun {

/// Where a submission was read.
struct PlaceInFile {
  Path file;
  Instant modified{};
  std::size_t index = 0;
  bool one_of_several = false;
  bool has_several_stages = false;
};

/// Gives the submissions of local files the names and dates that the files leave out. They come
/// from the options, from another file of the same execution, or from the file's age.
class SubmissionCompleter {
 public:
  SubmissionCompleter(Cache& cache, const ImportOptions& options, ImportReport& report)
      : cache_(cache), options_(options), report_(report) {}

  void complete(Submission& submission, const PlaceInFile& place);
  /// Lets later files borrow from this one, if it is of a kind that has names and a date.
  void remember(Submission submission, const Path& file);

 private:
  struct KnownExecution {
    Submission submission;
    Path folder;  // empty if an earlier import stored it
  };

  void apply_names(Submission& submission, const PlaceInFile& place);
  void apply_name(std::string& name, const std::string& given, std::string_view flag,
                  bool file_wins);
  void recall_stored_executions(Day day);
  std::set<std::size_t> likely_executions(const Submission& submission);
  bool is_same_execution(const KnownExecution& known, const Submission& submission,
                         const Path& file) const;
  void date(Submission& submission, const PlaceInFile& place);

  Cache& cache_;
  const ImportOptions& options_;
  ImportReport& report_;
  std::vector<KnownExecution> known_;
  /// Positions in `known_`, by test and seconds. It is filled when it is needed.
  std::map<std::string, std::multimap<double, std::size_t>> known_by_result_;
  std::size_t indexed_ = 0;
  std::size_t remembered_runs_ = 0;
  std::set<Day> recalled_days_;
};

}  // namespace overrun
