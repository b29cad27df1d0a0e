#include "report/comparison_text.hpp"
#include <fmt/format.h>

namespace overrun {
namespace {

char side_letter(Side side) {
  return side == Side::a ? 'A' : 'B';
}

Side opposite(Side side) {
  return side == Side::a ? Side::b : Side::a;
}

std::string comparison_sentence(const comparison_evidence::MissingOnSide& fact) {
  return fmt::format("No result in {} is not a pass. In {} it fails in {} of {}.",
                     side_letter(fact.side), side_letter(opposite(fact.side)), fact.failing_builds,
                     counted(fact.builds, "build"));
}

std::string comparison_sentence(const comparison_evidence::NoResultInBuild& fact) {
  if (!fact.since) return fmt::format("No result in {}.", fact.build);
  return fmt::format("No result in {} since {}.", fact.build, day_text(*fact.since));
}

std::string comparison_sentence(const comparison_evidence::FailedInBuild& fact) {
  return fmt::format("{} of {} failed in {} ({}), last on {} at {}.", fact.failures,
                     counted(fact.runs, "run"), side_letter(fact.side), fact.build,
                     day_text(fact.last_day), fact.last_site);
}

std::string comparison_sentence(const comparison_evidence::NoAlikePair&) {
  return "No pair of alike builds has results, so any other difference may be the cause.";
}

std::string comparison_sentence(const comparison_evidence::FailsInUnpaired& fact) {
  return "It fails in the unpaired " + fact.build + ".";
}

std::string comparison_sentence(const comparison_evidence::TooFewNights&) {
  static_assert(parameters::compare::least_nights == 3);
  return "Times need three nights on each side.";
}

std::string comparison_sentence(const comparison_evidence::RatiosDisagree&) {
  return "The ratio differs between the pairs of builds.";
}

std::string comparison_sentence(const comparison_evidence::CaseMayBeUnstored&) {
  return "Only stored outputs show cases.";
}

std::string value_list(const std::set<std::string>& values) {
  Names names(values.begin(), values.end());
  for (auto& name : names) {
    if (name.empty()) name = "not known";
  }
  return shortened(join(names, ", "), 100);
}

}  // namespace

std::string ratio_text(const Ratio& ratio) {
  if (!ratio.value) return "not known";
  if (ratio.low && ratio.high)
    return fmt::format("{:.2f} ({:.2f} to {:.2f})", *ratio.value, *ratio.low, *ratio.high);
  if (ratio.low) return fmt::format("at least {:.2f}", *ratio.low);
  if (ratio.high) return fmt::format("at most {:.2f}", *ratio.high);
  return fmt::format("{:.2f}, from too few nights", *ratio.value);
}

std::string evidence_text(const ComparedTest& test) {
  Names sentences;
  for (const auto& fact : test.evidence)
    sentences.push_back(
        std::visit([](const auto& held) { return comparison_sentence(held); }, fact));
  return join(sentences, " ");
}

Names other_difference_texts(const Pairing& pairing) {
  Names texts;
  for (const auto& [name, in_a, in_b] : pairing.other_differences)
    texts.push_back(fmt::format("{}: {} against {}", name, value_list(in_a), value_list(in_b)));
  if (pairing.nights_differ) texts.emplace_back("date: the sides share no night");
  return texts;
}

Names comparison_notes(const Pairing& pairing, DayRange days, const Ratio& overall) {
  Names notes;
  if (pairing.pairs.empty()) {
    notes.emplace_back(
        "Confounded: no two builds differ in one facet alone, so times are not compared.");
  } else {
    notes.push_back(fmt::format("{} of alike builds, {} to {}. Overall, B's time over A's: {}.",
                                counted(pairing.pairs.size(), "pair"), day_text(days.first),
                                day_text(days.last), ratio_text(overall)));
    if (!pairing.unpaired.empty())
      notes.push_back("Left out, with no alike build on the other side: " +
                      shortened(join(pairing.unpaired, ", "), 400) + ".");
  }
  if (const auto differences = other_difference_texts(pairing); !differences.empty())
    notes.push_back("Other differences, each a possible cause: " + join(differences, "; ") + ".");
  if (!pairing.unknown_cuda_version.empty())
    notes.push_back("The CUDA version is not known, and can be set as a facet, for " +
                    shortened(join(pairing.unknown_cuda_version, ", "), 300) + ".");
  return notes;
}

StepMark step_mark(const PastStep& found, const std::vector<Commit>& commits) {
  constexpr std::size_t most_commits = 12;
  const auto& night = found.night();
  auto details = fmt::format("{} on {}: {:.2f} times as long", day_text(night.day), night.site,
                             found.step.ratio);
  if (found.step.is_the_machine()) details += ", like the other tests there";
  for (const auto& commit : std::span(commits).first(std::min(commits.size(), most_commits)))
    details += "\n" + commit.id.substr(0, 7) + " " + shortened(one_line(commit.message), 80);
  if (commits.size() > most_commits)
    details += fmt::format("\nand {} more", commits.size() - most_commits);
  return {night.day, fmt::format("×{:.2f}", found.step.ratio), details};
}

}  // namespace overrun
