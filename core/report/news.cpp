#include "report/news.hpp"
#include <fmt/format.h>
#include <algorithm>
#include "report/failure_text.hpp"
#include "timing/parameters.hpp"

namespace overrun {
namespace {

std::optional<News> news_of_group(const FailureGroup& group, const LastVisit& visit) {
  const auto failure = std::ranges::find_if(group.failures, [&](const Failure& candidate) {
    return !visit.has_seen(*candidate.first_bad) && candidate.pull_request.empty() &&
           candidate.state != FailureState::fixed && !candidate.issue;
  });
  if (failure == group.failures.end()) return std::nullopt;
  News news{News::Kind::failure, failure->project,        failure->test,
            failure->build,      failure->first_bad->day, failure->signature.text};
  if (failure->signature.kind == FailureKind::timeout) news.kind = News::Kind::timeout;
  if (group.failures.size() > 1) news.text += " (" + group_extent(group) + ")";
  return news;
}

/// Timeouts are news as failures, so this is only for a test that has had none.
std::optional<News> news_of_risk(const Risk& risk, const LastVisit& visit, const Policy& policy) {
  if (risk.worst().timeouts > 0 || !risk.limit.seconds) return std::nullopt;
  const double limit = *risk.limit.seconds;
  const double share = risk.level() == Level::act ? policy.act_share : policy.watch_share;
  const auto& runs = risk.worst().series->runs;
  const auto first = std::ranges::find_if(
      runs, [&](const StoredRun& run) { return run.seconds >= share * limit; });
  if (first == runs.end() || visit.has_seen(*first->submission)) return std::nullopt;
  return News{News::Kind::near_limit,
              risk.project,
              risk.test,
              risk.build,
              first->day(),
              fmt::format("{} of {}", seconds_text(risk.worst().worst_seconds.value_or(0)),
                          seconds_text(limit))};
}

News news_of_missing_build(const BuildNights& row) {
  auto last_night = night_note(row.nights.back());
  if (last_night.empty()) last_night = "no submission";
  return {News::Kind::missing_build,
          row.project,
          "",
          row.build,
          row.days.last,
          fmt::format("{}; sound on {} of {}", last_night, row.delivered(),
                      counted(row.nights.size(), "night"))};
}

}  // namespace

bool LastVisit::has_seen(const StoredSubmission& submission) const {
  if (newest_seen) return submission.id <= *newest_seen;
  const auto last_day = last_days.find(submission.project);
  return last_day != last_days.end() &&
         submission.day <= last_day->second - Days(parameters::failures::new_nights);
}

std::vector<News> collect_news(const LastVisit& visit, const std::vector<FailureGroup>& groups,
                               const std::vector<const Risk*>& risks,
                               const std::vector<BuildNights>& nights, const Policy& policy) {
  std::vector<News> all;
  for (const auto& group : groups) {
    if (auto news = news_of_group(group, visit)) all.push_back(std::move(*news));
  }
  std::ranges::stable_partition(all,
                                [](const News& news) { return news.kind == News::Kind::timeout; });
  for (const auto* risk : risks) {
    if (risk->level() == Level::ok) break;
    if (auto news = news_of_risk(*risk, visit, policy)) all.push_back(std::move(*news));
  }
  for (const auto& row : nights) {
    if (row.is_down()) all.push_back(news_of_missing_build(row));
  }
  return all;
}

}  // namespace overrun
