#include "report/failure_records.hpp"
#include <fmt/format.h>
#include <algorithm>
#include <set>

namespace overrun {
namespace {

Value day_of(const StoredSubmission* submission) {
  return submission != nullptr ? Value(submission->day) : Value();
}

std::string states_of(const FailureGroup& group) {
  std::map<FailureState, int> counts;
  for (const auto& failure : group.failures) ++counts[failure.state];
  Names parts;
  for (const auto& [state, count] : counts)
    parts.push_back(fmt::format("{} {}", count, name_of(state)));
  return counts.size() > 1 ? join(parts, ", ") : "";
}

}  // namespace

Record failure_record(const Failure& failure, const FailureGroup& group, int number) {
  std::vector<Record> commits;
  for (const auto& commit : failure.commits)
    commits.push_back(
        {{"id", commit.id}, {"author", known(commit.author)}, {"message", commit.message}});
  const auto& issue = failure.issue;
  return {{"project", failure.project},
          {"build", failure.build},
          {"test", known(failure.test)},
          {"sites", failure.sites},
          {"pull_request", known(failure.pull_request)},
          {"state", name_of(failure.state)},
          {"signature", failure.signature.text},
          {"line", known(failure.signature.line)},
          {"group", number},
          {"last_good", day_of(failure.last_good)},
          {"first_bad", day_of(failure.first_bad)},
          {"last_bad", day_of(failure.last_bad)},
          {"runs", failure.runs},
          {"failures", failure.failures},
          {"reason", failure.evidence},
          {"commits", commits},
          {"separated_by", known(group.separated_by)},
          {"without_result", group.without_result},
          {"hint", group.hint ? Value(Record{{"means", group.hint->means},
                                             {"next", known(group.hint->next)}})
                              : Value()},
          {"issue",
           issue ? Value(Record{
                       {"url", issue->url}, {"label", issue->label}, {"note", known(issue->note)}})
                 : Value()},
          {"url", known(failure.url)}};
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

std::string group_extent(const FailureGroup& group) {
  return (group.tests.empty()       ? "the job"
          : group.tests.size() == 1 ? group.tests.front()
                                    : counted(group.tests.size(), "test")) +
         " in " +
         (group.builds.size() == 1 ? group.builds.front() : counted(group.builds.size(), "build"));
}

std::vector<std::pair<std::string, std::string>> group_facts(const FailureGroup& group) {
  constexpr std::size_t most = 8;
  const auto& lead = group.lead();
  Names commits;
  for (const auto& commit : lead.commits)
    commits.push_back(commit.id.substr(0, 7) + " " + shortened(commit.message, 80));
  std::set<std::string> issues;
  for (const auto& failure : group.failures) {
    if (failure.issue) issues.emplace(trim(failure.issue->url + " " + failure.issue->note));
  }
  std::vector<std::pair<std::string, std::string>> facts{
      {"Tests", group.tests.size() > 1 ? some_of(group.tests, most) : ""},
      {"Builds", group.builds.size() > 1 ? some_of(group.builds, most) : ""},
      {"States", states_of(group)},
      {"Pull request", lead.pull_request},
      {"Why", (group.builds.size() > 1 ? "In " + lead.build + ": " : "") + lead.evidence},
      {"When", fmt::format("last good {}, first bad {}",
                           lead.last_good != nullptr ? day_text(lead.last_good->day) : "not known",
                           day_text(lead.first_bad->day))},
      {"Commits", some_of(commits, most)},
      {"Only where", group.separated_by},
      {"No result from", some_of(group.without_result, most)},
      {"Line",
       lead.signature.line == lead.signature.text ? "" : shortened(lead.signature.line, 300)},
      {"Meaning", group.hint ? group.hint->means : ""},
      {"Next", group.hint ? group.hint->next : ""},
      {"Issue", some_of({issues.begin(), issues.end()}, most)}};
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

std::string group_text(const FailureGroup& group) {
  const auto& lead = group.lead();
  auto text = one_line(fmt::format("{}{}: {}", upper(name_of(lead.state)),
                                   group.is_known() ? ", known" : "", lead.signature.text)) +
              "\n  " + one_line(lead.project + ": " + group_extent(group)) + "\n";
  for (const auto& [label, fact] : group_facts(group))
    text += fmt::format("  {}: {}\n", label, one_line(fact));
  return text + (lead.url.empty() ? "" : "  " + one_line(lead.url) + "\n");
}

std::string nights_strip(const BuildNights& row) {
  constexpr std::string_view marks = "#+oX.? ";
  std::string strip;
  for (const auto& night : row.nights) strip += marks[static_cast<std::size_t>(night.state)];
  return strip;
}

}  // namespace overrun
