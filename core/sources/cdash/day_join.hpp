#pragma once

#include "formats/cdash.hpp"
#include "sources/cdash/cdash_link.hpp"
#include "sources/pull.hpp"

#include <map>

// CDash gives a day's builds in one reply and their tests in others. This puts them together.
namespace overrun {

/// What has arrived of one testing day; or, with no day, of a query that sets its own dates.
struct DayReplies {
  std::optional<Day> day;
  std::optional<cdash::Index> index;
  std::vector<cdash::BuildRows> rows;
  std::map<std::int64_t, std::int64_t> parent_of;  // child build to parent
};

bool same_site_and_build(const SubmissionHeader& a, const SubmissionHeader& b);

/// A submission for each build that the link selects. The runs are moved out of `replies`. `extent`
/// is what the rows cover of a build, and `rows_are_filtered` whether their query had filters.
std::vector<Submission> join_day(DayReplies& replies, const CdashLink& link, Extent extent,
                                 bool rows_are_filtered, PullReport& report);

}  // namespace overrun
