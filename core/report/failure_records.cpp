#include "report/failure_records.hpp"
#include "report/failure_text.hpp"

namespace overrun {
namespace {

Value day_value(const StoredSubmission* submission) {
  if (submission == nullptr) return {};
  return submission->day;
}

Value hint_value(const std::optional<Hint>& hint) {
  if (!hint) return {};
  return Record{{"means", hint->means}, {"next", known(hint->next)}};
}

Value issue_value(const std::optional<IssueLink>& issue) {
  if (!issue) return {};
  return Record{{"url", issue->url}, {"label", issue->label}, {"note", known(issue->note)}};
}

Record failure_record(const Failure& failure, const FailureGroup& group, int number) {
  std::vector<Record> commits;
  for (const auto& commit : failure.commits)
    commits.push_back(
        {{"id", commit.id}, {"author", known(commit.author)}, {"message", commit.message}});
  return {{"project", failure.project},
          {"build", failure.build},
          {"test", known(failure.test)},
          {"sites", failure.sites},
          {"pull_request", known(failure.pull_request)},
          {"state", name_of(failure.state)},
          {"signature", failure.signature.text},
          {"line", known(failure.signature.line)},
          {"group", number},
          {"last_good", day_value(failure.last_good)},
          {"first_bad", day_value(failure.first_bad)},
          {"last_bad", day_value(failure.last_bad)},
          {"runs", failure.runs},
          {"failures", failure.failures},
          {"reason", evidence_text(failure)},
          {"commits", commits},
          {"separated_by", known(separation_text(group.separated_by))},
          {"without_result", group.without_result},
          {"hint", hint_value(group.hint)},
          {"issue", issue_value(failure.issue)},
          {"url", known(failure.url)}};
}

}  // namespace

std::vector<Record> failure_records(const std::vector<FailureGroup>& groups) {
  std::vector<Record> records;
  int number = 0;
  for (const auto& group : groups) {
    ++number;
    for (const auto& failure : group.failures)
      records.push_back(failure_record(failure, group, number));
  }
  return records;
}

Record nights_record(const BuildNights& row) {
  Names states;
  for (const auto& night : row.nights) states.emplace_back(name_of(night.state));
  return {{"project", row.project}, {"build", row.build},           {"from", row.days.first},
          {"to", row.days.last},    {"delivered", row.delivered()}, {"strip", nights_strip(row)},
          {"nights", states},       {"last", states.back()}};
}

Record issue_record(const IssueLink& link) {
  return {{"project", known(link.project)},
          {"label", link.label},
          {"url", link.url},
          {"note", known(link.note)},
          {"signature", known(link.signature)},
          {"site", known(link.site)},
          {"build", known(link.build)},
          {"test", known(link.test)}};
}

}  // namespace overrun
