#include "workspace/news.hpp"
#include <algorithm>
#include "report/failure_records.hpp"

namespace overrun {

std::vector<News> news_since(std::optional<SubmissionId> seen, const Findings& findings,
                             const Failures& failures, const Policy& policy) {
  std::map<std::string_view, Day> last_days;
  for (const auto& survey : findings.surveys)
    last_days[survey.history.project] = survey.history.days.last;
  const auto is_new = [&](const StoredSubmission& submission) {
    return seen ? submission.id > *seen : submission.day > last_days[submission.project] - Days(3);
  };
  std::vector<News> news;
  for (const auto& group : failures.groups) {
    const auto fresh = std::ranges::find_if(group.failures, [&](const Failure& failure) {
      return is_new(*failure.first_bad) && failure.pull_request.empty() &&
             failure.state != FailureState::fixed && !failure.issue;
    });
    if (fresh == group.failures.end()) continue;
    news.push_back(
        {fresh->signature.kind == FailureKind::timeout ? News::Kind::timeout : News::Kind::failure,
         fresh->project, fresh->test, fresh->build, fresh->first_bad->day,
         fresh->signature.text +
             (group.failures.size() > 1 ? " (" + group_extent(group) + ")" : "")});
  }
  for (const auto* risk : findings.risks) {
    if (risk->level() == Level::ok) break;
    if (risk->worst().timeouts > 0 || !risk->limit.seconds) continue;
    const double share = risk->level() == Level::act ? policy.act_share : policy.watch_share;
    const auto& runs = risk->worst().series->runs;
    const auto first = std::ranges::find_if(
        runs, [&](const StoredRun& run) { return run.seconds >= share * *risk->limit.seconds; });
    if (first != runs.end() && is_new(*first->submission)) {
      news.push_back({News::Kind::near_limit, risk->project, risk->test, risk->build, first->day(),
                      fmt::format("{} of {}", seconds_text(risk->worst().worst_seconds.value_or(0)),
                                  seconds_text(*risk->limit.seconds))});
    }
  }
  for (const auto& row : failures.nights) {
    if (!row.is_down()) continue;
    news.push_back(
        {News::Kind::missing_build, row.project, "", row.build, row.days.last,
         fmt::format("{}; sound on {} of {}",
                     row.nights.back().note.empty() ? "no submission" : row.nights.back().note,
                     row.delivered(), counted(row.nights.size(), "night"))});
  }
  std::ranges::stable_sort(news, {}, &News::kind);
  return news;
}

}  // namespace overrun
