#include "report/failure_text.hpp"
#include <fmt/format.h>
#include <algorithm>
#include <set>

namespace overrun {
namespace {

constexpr std::size_t most_listed = 8;

std::string place_list(const Names& places) {
  return shortened(join(places, ", "), 120);
}

std::string failure_sentence(const failure_evidence::OutsideTheCode& fact) {
  return fmt::format("{} of {} failed for a reason outside the code.", fact.failures,
                     counted(fact.runs, "run"));
}

std::string failure_sentence(const failure_evidence::BesideFullDisk& fact) {
  return fmt::format("It failed in {} of {}, each time in a submission whose file system was full.",
                     fact.failures, counted(fact.runs, "run"));
}

std::string failure_sentence(const failure_evidence::JobsBroke& fact) {
  return counted(fact.jobs, "job") +
         " broke. Tests that did not run have no result, which is not a pass.";
}

std::string failure_sentence(const failure_evidence::PassedOnRetry& fact) {
  return fmt::format("It failed and passed within one submission, on {}.", day_text(fact.day));
}

std::string failure_sentence(const failure_evidence::FlippedOnOneRevision& fact) {
  return fmt::format("It both passed and failed on revision {}.", fact.revision.substr(0, 12));
}

std::string failure_sentence(const failure_evidence::FlippedOften& fact) {
  return fmt::format("It flipped {} times in {}.", fact.flips, counted(fact.runs, "run"));
}

std::string failure_sentence(const failure_evidence::FailingSince& fact) {
  return fmt::format("It failed in {} of {} since {}.", fact.failures, counted(fact.runs, "run"),
                     day_text(fact.day));
}

std::string failure_sentence(const failure_evidence::NoEarlierPass&) {
  return "No earlier pass is on record, so it may have begun before that.";
}

std::string failure_sentence(const failure_evidence::LastPassOnOtherSite& fact) {
  return fmt::format("The last pass was on another site, {}.", fact.site);
}

std::string failure_sentence(const failure_evidence::RevisionUnchanged&) {
  return "The revision did not change, so look at the machine.";
}

std::string failure_sentence(const failure_evidence::NoResultSince& fact) {
  return fmt::format("It has had no result since {}, which is not a pass.", day_text(fact.day));
}

std::string failure_sentence(const failure_evidence::PassingSince& fact) {
  return fmt::format("It failed in {} of {}, and has passed in {} since {}.", fact.failures,
                     counted(fact.runs, "run"), counted(fact.passes, "run"), day_text(fact.day));
}

std::string failure_sentence(const failure_evidence::PassedOnOtherHardware& fact) {
  return fmt::format("It has passed in {} since, but only on {}; it failed on {}.",
                     counted(fact.passes, "run"), place_list(fact.passed_on),
                     place_list(fact.failed_on));
}

std::string failure_sentence(const failure_evidence::FailedOnOneNight& fact) {
  return fmt::format(
      "It failed on one night and has passed in {} since. One night gives no failure rate.",
      counted(fact.passes, "run"));
}

std::string failure_sentence(const failure_evidence::TooFewPasses& fact) {
  return fmt::format("It has passed on {} since, too few for a test that failed in {} of {}.",
                     counted(fact.passing_nights, "night"), fact.failures,
                     counted(fact.runs, "run"));
}

std::string failure_sentence(const failure_evidence::PassesOnOtherSites& fact) {
  return fmt::format("The same build passes on {}.", place_list(fact.sites));
}

std::string failure_sentence(const failure_evidence::EarlierCause& fact) {
  return fmt::format("Up to {} it failed otherwise: {}.", day_text(fact.last_day),
                     fact.signature.text);
}

std::string failure_sentence(const failure_evidence::FailedBefore& fact) {
  return fmt::format("It also failed before that, last on {}.", day_text(fact.last_day));
}

std::string failure_sentence(const failure_evidence::PickedByOutcome&) {
  return "Its rows were picked by outcome, so passes may be unseen.";
}

std::string failure_sentence(const failure_evidence::BeganInBase&) {
  return "It began in the base, not in this pull request.";
}

std::string name_or_count(const Names& names, std::string_view noun) {
  if (names.size() == 1) return names.front();
  return counted(names.size(), noun);
}

/// Empty if all its failures have one state.
std::string state_counts(const FailureGroup& group) {
  const auto more_urgent = [](FailureState a, FailureState b) {
    return urgency_rank(a) < urgency_rank(b);
  };
  std::map<FailureState, int, decltype(more_urgent)> counts;
  for (const auto& failure : group.failures) ++counts[failure.state];
  if (counts.size() == 1) return "";
  Names parts;
  for (const auto& [state, count] : counts)
    parts.push_back(fmt::format("{} {}", count, name_of(state)));
  return join(parts, ", ");
}

std::string lead_evidence(const FailureGroup& group) {
  const auto& lead = group.origin();
  if (group.builds.size() > 1) return "In " + lead.build + ": " + evidence_text(lead);
  return evidence_text(lead);
}

std::string onset_text(const Failure& failure) {
  std::string last_good = "not known";
  if (failure.last_good != nullptr) last_good = day_text(failure.last_good->day);
  return fmt::format("last good {}, first bad {}", last_good, day_text(failure.first_bad->day));
}

Names commit_lines(const Failure& failure) {
  Names lines;
  for (const auto& commit : failure.commits)
    lines.push_back(commit.id.substr(0, 7) + " " + shortened(commit.message, 80));
  return lines;
}

Names issue_lines(const FailureGroup& group) {
  std::set<std::string> lines;
  for (const auto& failure : group.failures) {
    if (failure.issue) lines.emplace(trim(failure.issue->url + " " + failure.issue->note));
  }
  return {lines.begin(), lines.end()};
}

char night_mark(NightState state) {
  switch (state) {
    case NightState::ok: return '#';
    case NightState::partial: return '+';
    case NightState::no_tests: return 'o';
    case NightState::broken: return 'X';
    case NightState::silent: return '.';
    case NightState::missing: return '?';
    case NightState::not_begun: return ' ';
  }
  return ' ';
}

}  // namespace

std::string evidence_text(const Failure& failure) {
  Names sentences;
  for (const auto& fact : failure.evidence)
    sentences.push_back(std::visit([](const auto& held) { return failure_sentence(held); }, fact));
  return join(sentences, " ");
}

std::string separation_text(const std::vector<Separation>& separations) {
  Names explanations;
  for (const auto& separation : separations) {
    Names alternatives;
    for (const auto& values : separation) {
      Names terms;
      for (const auto& [name, value] : values) terms.push_back(name + "=" + value);
      alternatives.push_back(join(terms, " and "));
    }
    explanations.push_back(join(alternatives, " or "));
  }
  return shortened(join(explanations, "; equally "), 300);
}

std::string group_extent(const FailureGroup& group) {
  const auto builds = name_or_count(group.builds, "build");
  if (group.tests.empty()) return "the job in " + builds;
  return name_or_count(group.tests, "test") + " in " + builds;
}

std::vector<LabelledFact> group_findings(const FailureGroup& group) {
  std::vector<LabelledFact> facts;
  const auto add = [&](const char* label, const std::string& text) {
    if (!text.empty()) facts.push_back({label, text});
  };
  const auto& lead = group.origin();
  add("States", state_counts(group));
  add("Pull request", lead.pull_request);
  add("Why", lead_evidence(group));
  add("When", onset_text(lead));
  add("Commits", some_of(commit_lines(lead), most_listed));
  add("Only where", separation_text(group.separated_by));
  add("No result from", some_of(group.without_result, most_listed));
  if (lead.signature.line != lead.signature.text) add("Line", shortened(lead.signature.line, 300));
  if (group.hint) {
    add("Meaning", group.hint->means);
    add("Next", group.hint->next);
  }
  add("Issue", some_of(issue_lines(group), most_listed));
  return facts;
}

std::vector<LabelledFact> group_facts(const FailureGroup& group) {
  std::vector<LabelledFact> facts;
  if (group.tests.size() > 1) facts.push_back({"Tests", some_of(group.tests, most_listed)});
  if (group.builds.size() > 1) facts.push_back({"Builds", some_of(group.builds, most_listed)});
  std::ranges::move(group_findings(group), std::back_inserter(facts));
  return facts;
}

std::string group_text(const FailureGroup& group) {
  const auto& lead = group.lead();
  auto state = upper(name_of(group.state()));
  if (group.is_known()) state += ", known";
  auto text = one_line(state + ": " + lead.signature.text) + "\n";
  text += "  " + one_line(lead.project + ": " + group_extent(group)) + "\n";
  for (const auto& fact : group_facts(group))
    text += "  " + wrapped(fact.label + ": " + one_line(fact.text), "    ").substr(4);
  if (!lead.url.empty()) text += "  " + one_line(lead.url) + "\n";
  return text;
}

std::string night_note(const BuildNights::Night& night) {
  if (night.state == NightState::silent || night.state == NightState::not_begun) return "";
  if (night.state == NightState::missing) return "expected on " + night.site;
  if (night.state != NightState::broken) return "on " + night.site;
  auto text = replace_all(name_of(night.build_state), "_", " ") + " on " + night.site;
  if (!night.note.empty()) text += ": " + night.note;
  return text;
}

std::string nights_strip(const BuildNights& row) {
  std::string strip;
  for (const auto& night : row.nights) strip += night_mark(night.state);
  return strip;
}

}  // namespace overrun
