#include "pages/timeouts/advice_words.hpp"

#include "report/advice_text.hpp"
#include "widgets/run_cells.hpp"
#include "widgets/words.hpp"

#include <QObject>

namespace overrun::ui {
namespace {

/// The family that takes longest, if it takes a good part of the limit.
QString slowest_family_sentence(const Advice& advice, const QString& build) {
  constexpr double least_share = 0.25;
  const auto labels = labels_for(advice);
  struct Family {
    double seconds = 0;
    std::size_t cases = 0;
    bool is_estimated = false;
  };
  std::map<std::string, Family> families;
  for (const auto& estimate : advice.model->cases) {
    if (estimate.hidden) continue;
    auto& family = families[labels.family(estimate.parts)];
    family.seconds += estimate.time.seconds;
    family.cases += 1;
    family.is_estimated |= estimate.basis != TimeBasis::measured;
  }
  const auto slowest = std::ranges::max_element(
      families, {}, [](const auto& entry) { return entry.second.seconds; });
  const double limit = advice.risk.limit.seconds.value_or(0);
  if (slowest == families.end() || slowest->second.seconds < least_share * limit) return {};
  const auto time = seconds_label(slowest->second.seconds);
  return plural(slowest->second.cases, QObject::tr("%1 takes %2 in %3."),
                QObject::tr("%n %1 cases take %2 in %3."))
      .arg(qt(slowest->first),
           slowest->second.is_estimated ? QObject::tr("about %1").arg(time) : time, build);
}

/// The type that all the cases have, of those in which twins differ. Empty if there is none.
std::string shared_type(const Advice& advice, const Names& cases) {
  const auto labels = labels_for(advice);
  for (const auto kind : labels.telling_kinds()) {
    std::set<std::string> types;
    for (const auto& name : cases) types.insert(type_of(advice.parts_of(name), kind));
    if (types.size() == 1 && !types.begin()->empty()) return *types.begin();
  }
  return "";
}

}  // namespace

CaseLabels labels_for(const Advice& advice) {
  std::vector<CaseName> names;
  if (advice.model) {
    for (const auto& estimate : advice.model->cases) names.push_back(estimate.parts);
  }
  return CaseLabels(names);
}

Badge risk_badge(const Risk& risk) {
  if (risk.worst().timeouts > 0) {
    return {
        marked(
            Tone::timeout,
            plural(static_cast<std::size_t>(risk.runs()), QObject::tr("Timed out in its only run"),
                   QObject::tr("Timed out %1 of %n runs"))
                    .replace("%1", QString::number(risk.timeouts())) +
                (risk.sites.size() > 1 ? QObject::tr(" on %1 sites").arg(risk.sites.size()) : "")),
        Tone::timeout};
  }
  const auto share = QObject::tr("Up to %1% of the limit").arg(std::lround(100 * risk.share()));
  if (risk.level() == Level::act) return {marked(Tone::near_limit, share), Tone::near_limit};
  return {share};
}

QString conclusion(const Advice& advice, const QString& build) {
  switch (advice.risk.level() == Level::ok ? Cause::slow_cases : advice.cause) {
    case Cause::hang:
      return QObject::tr("It hangs in %1, so fewer cases or a higher limit would not help.")
          .arg(build);
    case Cause::slow_machine:
      return QObject::tr("The machine of %1 was slow: its other tests slowed alike.").arg(build);
    case Cause::regression:
      return QObject::tr(
          "It became slower in several builds at once, so look for a change in the code.");
    case Cause::erratic:
      return QObject::tr("Its time swings widely in %1, as when tests share a machine.").arg(build);
    case Cause::one_off:
      return QObject::tr("It had one bad night among safe ones in %1.").arg(build);
    case Cause::unknown:
      return QObject::tr("The results of %1 do not show why it is slow.").arg(build);
    case Cause::slow_cases: break;
  }
  if (!advice.change.cases().enable.empty())
    return QObject::tr("It has room again in %1 for cases that were disabled.").arg(build);
  if (const auto sentence = advice.model ? slowest_family_sentence(advice, build) : "";
      !sentence.isEmpty())
    return sentence;
  return QObject::tr("It is steadily slow in %1, against a limit of %2.")
      .arg(build, seconds_label(advice.risk.limit.seconds.value_or(0)));
}

QString remedy_title(const Advice& advice, const Change& change) {
  if (change.as<DisableType>() != nullptr) {
    const auto* offer = advice.offer_of_option(change.as<DisableType>()->option);
    if (offer != nullptr)
      return QObject::tr("Build without %1").arg(qt(offer->option_effect->types.front().name));
  }
  if (change.as<RaiseLimit>() != nullptr) return QObject::tr("Raise the limit");
  if (change.as<DisableTest>() != nullptr) return QObject::tr("Disable the test");
  const auto& cases = change.cases();
  const auto type =
      cases.enable.empty() && !cases.disable.empty() ? shared_type(advice, cases.disable) : "";
  if (type.empty()) return qt(change_title(change));
  return plural(cases.disable.size(), QObject::tr("Disable %n %1 case"),
                QObject::tr("Disable %n %1 cases"))
      .arg(qt(type));
}

QString remedy_detail(const Offer& offer) {
  const auto& change = offer.change;
  if (const auto* raised = change.as<RaiseLimit>())
    return QObject::tr("to %1").arg(seconds_label(raised->new_limit));
  if (change.as<DisableTest>() != nullptr) return QObject::tr("in this build");
  if (change.as<TimeCases>() != nullptr) return QObject::tr("to see where the time goes");
  if (const auto& effect = offer.option_effect)
    return plural(effect->tests.size(), QObject::tr("%n test · saves %1"),
                  QObject::tr("%n tests · saves %1"))
        .arg(duration_label(effect->seconds_saved()));
  if (!change.forecast) return QObject::tr("no forecast");
  return (change.as<Split>() != nullptr ? QObject::tr("slowest about %1") : QObject::tr("about %1"))
      .arg(seconds_label(change.forecast->seconds));
}

Badge remedy_badge(const Advice& advice, const Offer& offer) {
  const auto& change = offer.change;
  if (offer.obstacle) return {QObject::tr("Cannot be written")};
  if (change.remedy == advice.change.remedy) return {QObject::tr("Advised"), Tone::accent};
  if (change.scope() == Scope::build) return {QObject::tr("Whole build"), Tone::near_limit};
  if (change.as<DisableTest>() != nullptr) return {QObject::tr("Loses it all"), Tone::timeout};
  if (change.forecast && tone_after(advice, change) != Tone::good)
    return {QObject::tr("May not be enough"), Tone::near_limit};
  if (const auto lost = offer.losses.families.size(); lost > 0)
    return {plural(lost, QObject::tr("Loses %n family"), QObject::tr("Loses %n families")),
            Tone::near_limit};
  if (!offer.losses.passing_nowhere.empty())
    return {QObject::tr("Not run elsewhere"), Tone::near_limit};
  return {change.cases().disable.empty() ? QObject::tr("Loses nothing")
                                         : QObject::tr("Twins still run"),
          Tone::good};
}

Tone tone_after(const Advice& advice, const Change& change) {
  switch (advice.outlook_after(change)) {
    case Outlook::likely: return Tone::timeout;
    case Outlook::possible: return Tone::near_limit;
    case Outlook::unlikely: break;
  }
  return Tone::good;
}

}  // namespace overrun::ui
