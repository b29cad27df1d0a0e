#include "sources/cdash/day_join.hpp"

#include <algorithm>
#include <utility>

namespace overrun {
namespace {

using SubmissionsById = std::map<std::int64_t, Submission>;

bool could_be_parent(const cdash::IndexBuild& build, const SubmissionHeader& part) {
  return build.submission.has_parts && same_site_and_build(build.submission, part);
}

bool link_allows_name(const CdashLink& link, const SubmissionHeader& submission) {
  return !link.only_build || *link.only_build == std::pair(submission.site, submission.build);
}

/// The index's entry for some rows, or null.
const cdash::IndexBuild* owner_of(const cdash::BuildRows& rows, const DayReplies& replies,
                                  const CdashLink& link) {
  auto id = rows.id;
  if (const auto parent = replies.parent_of.find(id); parent != replies.parent_of.end())
    id = parent->second;
  for (const auto& build : replies.index->builds) {
    if (build.id == id) return &build;
  }
  if (link.selects_builds()) return nullptr;
  // A parent starts with its first part. A part that is older belongs to the day before.
  constexpr std::chrono::hours clock_leeway{1};
  for (const auto& build : replies.index->builds) {
    if (could_be_parent(build, rows.submission) &&
        build.submission.started <= rows.submission.started + clock_leeway)
      return &build;
  }
  return nullptr;
}

/// The submission that the rows go into, which is added if it is new. Null if they are not wanted.
Submission* submission_for(const cdash::BuildRows& rows, const DayReplies& replies,
                           const CdashLink& link, Extent extent, SubmissionsById& joined) {
  if (link.parent) {
    auto& parent = joined.try_emplace(*link.parent, rows.submission).first->second;
    parent.started = std::min(parent.started, rows.submission.started);
    parent.extent = extent;
    return &parent;
  }
  if (const auto* owner = owner_of(rows, replies, link)) {
    auto& listed = joined.try_emplace(owner->id, owner->submission).first->second;
    listed.extent = extent;
    return &listed;
  }
  if (link.selects_builds()) return nullptr;
  auto& unlisted = joined.try_emplace(rows.id, rows.submission).first->second;
  unlisted.extent = extent;
  // It may be one part of a build whose other parts are elsewhere.
  for (const auto& build : replies.index->builds) {
    if (could_be_parent(build, unlisted)) unlisted.extent = std::min(extent, Extent::some);
  }
  return &unlisted;
}

void keep_selected(SubmissionsById& joined, const CdashLink& link) {
  // The server selects a build by name, which a day can have twice. A child's id is not listed.
  const bool by_id = link.only_build && link.build && joined.contains(*link.build);
  std::erase_if(joined, [&](const auto& entry) {
    const auto& [id, submission] = entry;
    if (by_id) return id != *link.build;
    return !link_allows_name(link, submission);
  });
}

}  // namespace

bool same_site_and_build(const SubmissionHeader& a, const SubmissionHeader& b) {
  return a.site == b.site && a.build == b.build;
}

std::vector<Submission> join_day(DayReplies& replies, const CdashLink& link, Extent extent,
                                 bool rows_are_filtered, PullReport& report) {
  SubmissionsById joined;
  // Filters may leave out whole builds, so with them an entry without rows says nothing.
  if ((!rows_are_filtered || link.only_build) && !link.parent) {
    for (const auto& build : replies.index->builds) {
      if (!link_allows_name(link, build.submission)) continue;
      auto& submission = joined[build.id];
      submission = build.submission;
      submission.extent = extent;
      if (build.test_count == 0) submission.extent = Extent::none;
    }
  }
  for (auto& rows : replies.rows) {
    auto runs = std::exchange(rows.submission.runs, {});
    if (replies.day) rows.submission.day = *replies.day;
    auto* submission = submission_for(rows, replies, link, extent, joined);
    if (submission == nullptr) continue;
    submission->run_link = rows.submission.run_link;
    std::ranges::move(runs, std::back_inserter(submission->runs));
  }
  keep_selected(joined, link);
  std::vector<Submission> submissions;
  for (auto& [id, submission] : joined) {
    // Or it would prove that all its tests are gone.
    if (submission.runs.empty() && submission.extent == Extent::complete) {
      submission.extent = Extent::none;
      report.note(fmt::format("CDash counts tests for {}, but sent none.", submission.build));
    }
    submissions.push_back(std::move(submission));
  }
  return submissions;
}

}  // namespace overrun
