#pragma once

#include "cache/cache.hpp"
#include "model/history.hpp"

#include <map>

namespace overrun {

/// Reads what a build did before a history begins. It keeps a reference to the cache.
class PastReader {
 public:
  PastReader(Cache& cache, const History& history);

  /// Sets `Series::past`, so that the series has `runs` runs in all if the cache holds so many.
  void fill_up(Series& series, std::size_t runs);
  /// With their cases: the last `count` runs of the series' test and build under each filter but
  /// this.
  OlderRuns under_other_filters(const Series& series, const std::string& filter, std::size_t count);

 private:
  using Submissions = std::shared_ptr<const std::vector<SubmissionPtr>>;

  /// The nightly submissions of the series' build and site before the history, newest first.
  const Submissions& submissions_before(const Series& series, std::size_t count);

  Cache& cache_;
  std::map<std::string, SubmissionPtr> first_of_build_;
  std::map<std::pair<std::string, std::string>, Submissions> by_build_and_site_;
};

}  // namespace overrun
