#include "report/advice_text.hpp"

#include "advice/coverage.hpp"
#include "base/overloaded.hpp"
#include "timing/parameters.hpp"

#include <fmt/core.h>

namespace overrun {
namespace {

constexpr std::size_t most_cases_named = 6;

Names labels_of(const Names& cases, const CaseLabel& label) {
  Names labels;
  for (const auto& name : cases) labels.push_back(label(name));
  return labels;
}

/// Joins sentences, of which some may be empty.
std::string paragraph(Names sentences) {
  std::erase(sentences, "");
  return join(sentences, " ");
}

/// The timeouts that the worst site's runs since its last step leave out.
std::string other_timeouts_text(const Risk& risk) {
  const auto& worst = risk.worst();
  Names parts;
  if (const auto before = std::ranges::count_if(worst.earlier, &StoredRun::timed_out); before > 0)
    parts.push_back(fmt::format("{} of {} before", before, counted(worst.earlier.size(), "run")));
  std::ptrdiff_t timeouts = 0;
  std::size_t runs = 0;
  for (const auto& site : risk.sites) {
    if (&site == &worst) continue;
    timeouts += std::ranges::count_if(site.series->runs, &StoredRun::timed_out);
    runs += site.earlier.size() + site.current.size();
  }
  if (timeouts > 0)
    parts.push_back(fmt::format("{} of {} at other sites", timeouts, counted(runs, "run")));
  if (parts.empty()) return "";
  return fmt::format("It {}timed out in {}.", worst.timeouts > 0 ? "also " : "",
                     join(parts, ", and in "));
}

std::string what_happened(const Risk& risk, const CaseLabel& label) {
  const auto& site = risk.worst();
  auto runs = fmt::format("{} on {}", counted(static_cast<std::size_t>(site.runs), "run"),
                          place_text(*site.series));
  const auto is_pull_request = [](const StoredRun* run) {
    return !run->submission->reported_build.empty();
  };
  if (site.runs > 1 && std::ranges::all_of(site.current, is_pull_request))
    runs += ", each of another pull request";
  if (!site.earlier.empty()) runs += " since " + day_text(site.current.front()->day());
  if (site.timeouts == 0) {
    const auto share =
        risk.limit.seconds ? fmt::format(" ({:.0f}% of the limit)", 100 * risk.share()) : "";
    return fmt::format("Took up to {}{} in {}.", seconds_text(site.worst_seconds.value_or(0)),
                       share, runs);
  }
  auto text = fmt::format("Timed out in {} of {}", site.timeouts, runs);
  const auto* log =
      (*std::ranges::find_if(site.current.rbegin(), site.current.rend(), &StoredRun::timed_out))
          ->log();
  if (log != nullptr && log->interrupted() != nullptr)
    text += ", last while running " + label(log->interrupted()->name);
  return text + ".";
}

bool has_stored_output(const Risk& risk) {
  return std::ranges::any_of(risk.worst().current,
                             [](const StoredRun* run) { return run->log() != nullptr; });
}

/// Why the outputs do not say where the time goes.
std::string lack_of_case_times_text(const Advice& advice) {
  if (advice.missing_times == MissingTimes::not_asked) {
    return fmt::format("{} prints no case times unless it is asked to.",
                       advice.invocation.framework->name());
  }
  if (!has_stored_output(advice.risk))
    return "No output of these runs is stored, so no case times are known.";
  if (advice.invocation.framework == nullptr)
    return "Its output names no cases that Overrun can read. Catch2 and doctest print them under "
           "--durations yes or --duration=true with the XML reporter, and Boost.Test under "
           "BOOST_TEST_LOG_LEVEL=test_suite.";
  if (!advice.invocation.only_case.empty()) return "The test is a single case.";
  return "The case times in its output do not account for its time.";
}

/// How to get the output of passing runs, where that is what is missing.
std::string_view missing_output_hint(const Advice& advice) {
  if (advice.truncated) return advice.cause == Cause::hang ? "" : truncation_hint;
  if (advice.invocation.framework == nullptr || !advice.missing_times) return "";
  switch (*advice.missing_times) {
    case MissingTimes::truncated:
      return "CTest cut the output of its passing runs, and their case times with it; `patch "
             "--keep-output` lifts that cap.";
    case MissingTimes::dropped:
      return "The logs hold no output of its passing runs, as with --output-on-failure. Run ctest "
             "with -V, or import Testing/Temporary/LastTest.log.";
    case MissingTimes::not_fetched:
      return "The output of its passing runs has not been fetched; `sync --outputs` sets how many "
             "are.";
    case MissingTimes::held_back:
      return "The report format that its command asks for is printed at the end, so a timeout "
             "loses "
             "it. The console format is not.";
    case MissingTimes::not_asked: break;
  }
  return "";
}

std::string types_text(const std::vector<CaseType>& types) {
  Names names;
  for (const auto& type : types) names.push_back(type_text(type));
  return join(names, ", ");
}

std::string limit_text(const Risk& risk) {
  const auto& limit = risk.limit;
  const auto amount = limit.seconds ? " of " + seconds_text(*limit.seconds) : "";
  const bool is_remembered =
      limit.last_seen && *limit.last_seen < risk.worst().series->runs[0].day();
  auto text = fmt::format("The limit{} is {}{}.", amount, limit_source_text(limit.source),
                          is_remembered ? ", last on " + day_text(*limit.last_seen) : "");
  if (!limit.patched_to) return text;
  return text +
         fmt::format(
             " A saved patch raised it to {}, but no run since has been long enough to show that. "
             "If it is merged, give that limit in the policy.",
             seconds_text(*limit.patched_to));
}

std::string situation(const Advice& advice, const CaseLabel& label) {
  const auto& risk = advice.risk;
  Names sentences{what_happened(risk, label), other_timeouts_text(risk), set_aside_text(risk),
                  limit_text(risk)};
  if (const auto day = advice.site_quiet_since()) {
    sentences.push_back(
        fmt::format("That site has not reported since {}, though others have; if it is gone for "
                    "good, leave it out with --site.",
                    day_text(*day)));
  }
  if (risk.worst().absence.dropped_nights > 0) {
    sentences.push_back(fmt::format(
        "The build has run all its tests since {}, and this one was not among them. It may have "
        "been renamed or removed, so nothing is advised.",
        day_text(risk.worst().current.back()->day())));
  }
  sentences.push_back(sign_text(advice.sign, risk));
  if (const auto day = risk.drift_reaches_limit()) {
    sentences.push_back(
        fmt::format("It grows by {} a night, and at that rate reaches the limit on {}.",
                    seconds_text(risk.worst().trend.drift->seconds_per_night), day_text(*day)));
  }
  return paragraph(sentences);
}

std::string cover_text(const CaseLosses& losses, const CaseLabel& label) {
  if (!losses.passing_nowhere.empty())
    return fmt::format("No other build is known to pass {}.",
                       some_of(labels_of(losses.passing_nowhere, label), most_cases_named));
  if (!losses.cover_inferred.empty())
    return fmt::format("That another build passes {} is inferred from truncated output.",
                       some_of(labels_of(losses.cover_inferred, label), most_cases_named));
  return "Every dropped case still passes in another build.";
}

std::string disabling_text(const Offer& offer, const Advice& advice, const CaseLabel& label) {
  const auto& losses = offer.losses;
  Names sentences{fmt::format("As it is, it needs {}.", forecast_text(*advice.unchanged))};
  if (losses.with_twins_only) {
    sentences.push_back(
        fmt::format("Dropping only the less preferred twins is not enough: that leaves {}.",
                    forecast_text(*losses.with_twins_only)));
  }
  sentences.push_back(
      fmt::format("Disable {}: it then takes {}.",
                  some_of(labels_of(offer.change.cases().disable, label), most_cases_named),
                  forecast_text(*offer.change.forecast)));
  if (losses.families.empty()) {
    sentences.emplace_back("Every family keeps a case in this build.");
  } else {
    sentences.push_back(
        fmt::format("This build loses {} altogether.", some_of(losses.families, most_cases_named)));
  }
  if (!losses.types.empty()) {
    sentences.push_back(fmt::format("No case of this test is left for {} in this build.",
                                    types_text(losses.types)));
  }
  sentences.push_back(cover_text(losses, label));
  return paragraph(sentences);
}

std::string cases_text(const Offer& offer, const Advice& advice, const CaseLabel& label) {
  const auto& cases = offer.change.cases();
  const auto forecast = forecast_text(*offer.change.forecast);
  if (offer.merit == Merit::put_back) {
    return fmt::format(
        "Some of its cases are off; if that was for their time, it is no longer needed. There is "
        "room to put back {}: it then takes {}.",
        join(labels_of(cases.enable, label), ", "), forecast);
  }
  if (offer.merit == Merit::forced_but_too_slow) {
    return fmt::format("The policy forces {} off, but that alone leaves {}.",
                       join(labels_of(cases.disable, label), ", "), forecast);
  }
  if (offer.merit == Merit::stopgap) return "As a stopgap: " + disabling_text(offer, advice, label);
  auto text = disabling_text(offer, advice, label);
  if (!advice.forced_cases.empty())
    text += " The policy forces " + join(labels_of(advice.forced_cases, label), ", ") + " off.";
  return text;
}

std::string split_text(const Split& split, const Change& change, const Advice& advice) {
  if (!change.forecast) {
    return fmt::format(
        "Split it into {} shards, which loses no coverage. Without times, nothing shows whether "
        "that is enough, or that it has so many cases.",
        split.parts);
  }
  const auto& forecast = *change.forecast;
  if (!split.moved.empty()) {
    auto text = fmt::format(
        "Split {} into {} parts by their case times, which loses no coverage: the slowest takes "
        "{}.",
        split.replaces_shards ? "its shards anew" : "it", split.parts, forecast_text(forecast));
    if (forecast.high < advice.ceiling) return text;
    return text + fmt::format(" That may not be enough: a timeout has a chance of {:.0f}%.",
                              100 * advice.timeout_chance_after(change).value_or(0));
  }
  const bool much_is_unknown =
      advice.model->unnamed.seconds >
      parameters::remedies::much_unnamed_share * *advice.risk.limit.seconds;
  return fmt::format("Split it into {} shards, which loses no coverage: the slowest takes {}{}.",
                     split.parts, forecast_text(forecast),
                     much_is_unknown ? ", if the cases without times spread fairly evenly" : "");
}

std::string other_effects_text(const OptionEffect& effect, const std::string& own_test) {
  constexpr std::size_t most_tests_named = 4;
  Names others;
  for (const auto& on : effect.tests) {
    if (on.test != own_test) others.push_back(effect_text(on));
  }
  if (others.empty()) return "No other test with known case times has such cases.";
  return fmt::format("It also changes {}.", some_of(others, most_tests_named));
}

std::string option_text(const Offer& offer, const Advice& advice, const CaseLabel& label) {
  const auto& effect = *offer.option_effect;
  const auto& forecast = *offer.change.forecast;
  Names sentences{fmt::format(
      "Build without {} ({}=OFF): this test loses {} and takes {}{}.", types_text(effect.types),
      effect.option, counted(offer.change.lost_cases().size(), "case"), forecast_text(forecast),
      forecast.high < advice.ceiling ? "" : ", which is not enough")};
  sentences.push_back(other_effects_text(effect, advice.risk.test));
  Names families;
  for (const auto& on : effect.tests)
    families.insert(families.end(), on.families.begin(), on.families.end());
  if (!families.empty())
    sentences.push_back(
        fmt::format("This build loses {} altogether.", some_of(families, most_cases_named)));
  if (!offer.losses.passing_nowhere.empty()) {
    sentences.push_back(fmt::format("No other build is known to pass {}.",
                                    some_of(labels_of(offer.losses.passing_nowhere, label), 1)));
  }
  return paragraph(sentences);
}

/// Why the set of cases that would do is not the cheapest remedy.
std::string cost_of_cases_text(const Advice& advice) {
  const auto* offer = advice.offer(Action::disable);
  for (const auto& other : advice.offers) {
    if (other.merit == Merit::few_cases) offer = &other;
  }
  const auto cases = counted(offer->change.cases().disable.size(), "case");
  const auto& losses = offer->losses;
  if (!losses.families.empty())
    return fmt::format("Disabling {} would do too, but {} would no longer run in this build.",
                       cases, some_of(losses.families, most_cases_named));
  if (!losses.passing_nowhere.empty())
    return fmt::format("Disabling {} would do too, but no other build is known to pass {}.", cases,
                       some_of(losses.passing_nowhere, 1));
  return fmt::format("Disabling twins would do too, but it takes {}.", cases);
}

std::string no_case_set_text(NoCaseSet why, const Advice& advice) {
  switch (why) {
    case NoCaseSet::single_case: return "The test is a single case, so a filter cannot help.";
    case NoCaseSet::shard:
      return "The test is one shard of a program. A filter on it would deal the cases anew, and "
             "leave some running nowhere.";
    case NoCaseSet::costs_more: return cost_of_cases_text(advice);
    case NoCaseSet::policy_keeps_all: return "The policy keeps all cases in this build.";
    case NoCaseSet::no_case_times: return lack_of_case_times_text(advice);
    case NoCaseSet::too_many_for_framework:
      return fmt::format("{} can exclude only one case, and that would not do.",
                         advice.invocation.framework->name());
    case NoCaseSet::none_fits: break;
  }
  return fmt::format(
      "No set of cases that may be dropped brings it under {:.0f}% of the limit; protected cases, "
      "and a case's last passing run, stay.",
      100 * advice.ceiling / *advice.risk.limit.seconds);
}

std::string decision_text(const Advice& advice, const CaseLabel& label) {
  Names sentences;
  if (advice.may_be_a_hang) {
    sentences.emplace_back(lack_of_case_times_text(advice));
    sentences.emplace_back("With little but timeouts, slow cases cannot be told from a hang.");
    if (advice.change.as<TimeCases>() == nullptr) {
      sentences.push_back(
          fmt::format("{} it once with a higher limit.",
                      has_stored_output(advice.risk) ? "Run" : "Fetch its output, or run"));
    }
  }
  if (advice.has_room) {
    sentences.push_back(fmt::format("The next run should take {}, which leaves enough room.",
                                    forecast_text(*advice.unchanged)));
  }
  for (const auto* other : advice.alternatives()) {
    if (other->merit == Merit::forced_but_too_slow)
      sentences.push_back(offer_text(*other, advice, label));
  }
  const bool has_twin_offer = std::ranges::count(advice.offers, Merit::twins, &Offer::merit) > 0;
  if (advice.no_case_set && advice.change.scope() != Scope::cases && !has_twin_offer)
    sentences.push_back(no_case_set_text(*advice.no_case_set, advice));
  if (const auto* taken = advice.taken_offer()) {
    if (taken->merit == Merit::twin_test_passes) {
      sentences.push_back(fmt::format(
          "Its twin {} passes in this build and keeps the family covered.", *advice.twin_test));
    }
    sentences.push_back(offer_text(*taken, advice, label));
  }
  for (const auto* other : advice.alternatives()) {
    if (other->merit != Merit::stopgap) continue;
    sentences.push_back(fmt::format("As a stopgap, disabling {} would do.",
                                    join(labels_of(other->change.cases().disable, label), ", ")));
  }
  if (const auto& shrink = advice.shrink) {
    sentences.push_back(fmt::format("Its owner could instead shrink {} from {} to {}.",
                                    label(shrink->case_name), seconds_text(shrink->seconds),
                                    seconds_text(shrink->to_seconds)));
  }
  return paragraph(sentences);
}

std::string own_choice_text(const Advice& advice) {
  return fmt::format(
      "With your choice of cases it takes {}, against a limit of {}: a timeout has a chance of "
      "{:.0f}%.",
      forecast_text(advice.change.forecast.value_or(Forecast{})),
      seconds_text(advice.risk.limit.seconds.value_or(0)),
      100 * advice.timeout_chance_after(advice.change).value_or(0));
}

/// What makes the advice less sure than it sounds.
std::string caveats(const Advice& advice) {
  Names sentences;
  Names doubts;
  for (const auto doubt : advice.doubts()) doubts.emplace_back(explanation_of(doubt));
  if (!doubts.empty()) sentences.push_back("This is unverified: " + join(doubts, "; ") + ".");
  if (advice.mode.empty() && advice.risk.level() >= Level::act &&
      advice.change.scope() != Scope::nothing && advice.change.as<TimeCases>() == nullptr)
    sentences.emplace_back(unknown_mode_hint);
  if (advice.search_capped)
    sentences.emplace_back("The search hit its cap, so a cheaper set of cases may exist.");
  sentences.emplace_back(missing_output_hint(advice));
  return paragraph(sentences);
}

std::string shared_timeouts_text(const Advice& advice) {
  const auto& site = advice.risk.worst();
  // Tests that time out every night do so together by chance.
  if (advice.times_out_with_count == 0 || site.timeouts == site.runs) return "";
  return fmt::format("{} timed out on just the same nights, which points to one cause.",
                     counted(advice.times_out_with_count, "other test"));
}

std::string measured_cases_text(const Advice& advice) {
  constexpr std::size_t most_named = 3;
  Names sentences;
  if (advice.cases_from_folder > 0) {
    sentences.push_back(fmt::format("The time of {} is from a build folder, scaled to this build.",
                                    counted(advice.cases_from_folder, "case")));
  }
  Names stopped;
  Names crashed;
  for (const auto& [name, status] : advice.cut_in_folder)
    (status == LocalStatus::timeout ? stopped : crashed).push_back(name);
  if (!stopped.empty()) {
    sentences.push_back(
        fmt::format("In a build folder, {} did not finish either: it may hang, or take far longer "
                    "than forecast.",
                    some_of(stopped, most_named)));
  }
  if (!crashed.empty())
    sentences.push_back(
        fmt::format("In a build folder, {} crashed.", some_of(crashed, most_named)));
  return join(sentences, " ");
}

std::string_view outlook_word(Outlook outlook) {
  if (outlook == Outlook::likely) return "likely";
  return outlook == Outlook::possible ? "possible" : "unlikely";
}

}  // namespace

std::string type_text(const CaseType& type) {
  const bool says_what_it_is = type.kind == TypeKind::scalar || type.kind == TypeKind::space;
  return says_what_it_is ? type.name : fmt::format("{} {}", name_of(type.kind), type.name);
}

std::string effect_text(const TestEffect& effect) {
  return fmt::format("{} from {} to {} ({} fewer)", effect.test,
                     seconds_text(effect.before.seconds), seconds_text(effect.after.seconds),
                     counted(effect.cases.size(), "case"));
}

std::string case_text(const Advice& advice, const std::string& name) {
  if (!advice.catalog->is_positional(name)) return name;
  Names types;
  for (const auto& type : advice.parts_of(name).types()) types.push_back(type.name);
  return types.empty() ? name : fmt::format("{} ({})", name, join(types, ", "));
}

std::string reason_text(const Advice& advice) {
  return reason_text(advice, [&](const std::string& name) { return case_text(advice, name); });
}

std::string offer_text(const Offer& offer, const Advice& advice) {
  return offer_text(offer, advice,
                    [&](const std::string& name) { return case_text(advice, name); });
}

std::string reason_text(const Advice& advice, const CaseLabel& label) {
  if (advice.picked_by == PickedBy::user && advice.taken_offer() == nullptr)
    return paragraph({own_choice_text(advice), caveats(advice)});
  return paragraph({situation(advice, label), decision_text(advice, label),
                    measured_cases_text(advice), caveats(advice), shared_timeouts_text(advice)});
}

std::string offer_text(const Offer& offer, const Advice& advice, const CaseLabel& label) {
  const auto forecast = offer.change.forecast.value_or(Forecast{});
  return std::visit(
      Overloaded{
          [](const NoEdit&) { return std::string("Leave it as it is."); },
          [&](const ChangeCases&) { return cases_text(offer, advice, label); },
          [&](const Split& split) { return split_text(split, offer.change, advice); },
          [&](const RunAlone&) {
            return fmt::format(
                "Run it alone (RUN_SERIAL): going by its quickest nights, it then takes {}.",
                forecast_text(forecast));
          },
          [&](const RaiseLimit& raised) {
            return fmt::format("Raise its limit to {}: it takes {}.",
                               seconds_text(raised.new_limit), forecast_text(forecast));
          },
          [&](const DisableType&) { return option_text(offer, advice, label); },
          [&](const TimeCases&) {
            return fmt::format(
                "Switch case times on ({}): the next run then shows where its time goes.",
                advice.invocation.framework->timing_setting());
          },
          [](const DisableTest&) {
            return std::string(
                "Disable the whole test in this build, which loses all its coverage here.");
          },
      },
      offer.change.remedy);
}

std::string change_title(const Change& change) {
  return std::visit(
      Overloaded{
          [](const NoEdit& none) {
            return std::string(none.investigate ? "Investigate" : "Change nothing");
          },
          [](const ChangeCases& cases) {
            if (cases.disable.empty()) return "Put back " + counted(cases.enable.size(), "case");
            return "Disable " + counted(cases.disable.size(), "case");
          },
          [](const Split& split) { return fmt::format("Split into {} parts", split.parts); },
          [](const RunAlone&) { return std::string("Run it alone"); },
          [](const RaiseLimit& raised) {
            return "Raise the limit to " + seconds_text(raised.new_limit);
          },
          [](const DisableTest&) { return std::string("Disable the whole test"); },
          [](const TimeCases&) { return std::string("Switch case times on"); },
          [](const DisableType& type) { return fmt::format("Switch {} off", type.option); },
      },
      change.remedy);
}

std::string outlook_text(const Advice& advice, const Change& change) {
  if (change.as<DisableTest>() != nullptr) return "The test no longer runs in this build.";
  const auto chance = advice.timeout_chance_after(change);
  if (!chance || !change.forecast) return "There is no forecast: only lower bounds are known.";
  const double percent = 100 * *chance;
  Names sentences{fmt::format("Next run: {}. A timeout is {} ({}).",
                              forecast_text(*change.forecast),
                              outlook_word(advice.outlook_after(change)),
                              percent < 1 ? "under 1%" : fmt::format("{:.0f}%", percent))};
  const auto lost = advice.model ? lost_families(*advice.model, change.lost_cases()) : Names();
  constexpr std::size_t most_families_named = 2;
  if (!lost.empty())
    sentences.push_back(some_of(lost, most_families_named) + " will no longer run in this build.");
  const auto types =
      advice.model ? lost_types(*advice.model, change.lost_cases()) : std::vector<CaseType>();
  if (!types.empty())
    sentences.push_back(fmt::format("No case is left for {}.", types_text(types)));
  if (advice.with_choice(change).is_unverified()) sentences.emplace_back("Unverified.");
  return paragraph(sentences);
}

std::string advice_text(const Advice& advice, Alternatives alternatives) {
  const auto in_short = [&](const Change& change) {
    return change_title(change) + ". " + outlook_text(advice, change);
  };
  auto text = fmt::format("{} in {}\n  {}; cause: {}; action: {}\n", one_line(advice.risk.test),
                          one_line(advice.risk.build), name_of(advice.risk.level()),
                          name_of(advice.cause), name_of(advice.change.action()));
  if (advice.change.is_edit()) text += wrapped(in_short(advice.change), "  ");
  for (const auto& name : advice.change.cases().disable)
    text += "    disable " + one_line(name) + "\n";
  for (const auto& name : advice.change.cases().enable)
    text += "    enable  " + one_line(name) + "\n";
  text += wrapped("Why: " + reason_text(advice), "  ");
  for (const auto* other : advice.alternatives()) {
    // An option also costs other tests their cases.
    const bool is_in_full =
        alternatives == Alternatives::in_full || other->change.as<DisableType>() != nullptr;
    text +=
        wrapped("Or: " + (is_in_full ? offer_text(*other, advice) : in_short(other->change)), "  ");
  }
  for (const auto& link : advice.links) text += "  " + one_line(link) + "\n";
  return text;
}

std::string quiet_builds_text(const QuietBuilds& quiet) {
  constexpr std::size_t longest_list = 300;
  Names builds;
  for (const auto& [build, nights] : quiet.nights_by_build)
    builds.push_back(fmt::format("{} ({})", build, nights));
  return fmt::format("No result is not a pass: {} had results on fewer than half of {}: {}",
                     counted(builds.size(), "build"), counted(quiet.nights, "night"),
                     shortened(join(builds, ", "), longest_list));
}

}  // namespace overrun
