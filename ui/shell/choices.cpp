#include "shell/choices.hpp"

#include "widgets/words.hpp"
#include "workspace/patching.hpp"

#include <QSettings>

namespace overrun::ui {
namespace {

QString entry_key(const Advice& advice) {
  return qt(advice.risk.test + "\n" + advice.risk.build);
}

}  // namespace

bool only_puts_back(const Change& change) {
  return change.cases().disable.empty() && !change.cases().enable.empty();
}

void Choices::open(const Session& session) {
  setting_ = session.scope + "choices";
  entries_ = QSettings().value(setting_).toMap();
  if (entries_.isEmpty() || !session.view.shows_all()) return;
  // A test that is at risk again months later starts from the advice.
  QVariantMap current;
  for (const auto* advice : session.findings.advice) {
    if (const auto key = entry_key(*advice); entries_.contains(key)) current[key] = entries_[key];
  }
  if (std::exchange(entries_, current) != current) QSettings().setValue(setting_, entries_);
}

void Choices::save() {
  QSettings().setValue(setting_, entries_);
  Q_EMIT changed();
}

Change Choices::change_for(const Advice& advice) const {
  const auto entry = entries_.value(entry_key(advice)).toMap();
  const auto text = [&](const char* key) { return entry[key].toString().toStdString(); };
  if (entry.contains("disable")) {
    if (!advice.model) return advice.change;
    return advice.renew(
        advice.change_with(split(text("disable"), "\n"), split(text("enable"), "\n")));
  }
  const Offer* offer = nullptr;
  if (const auto action = action_named(text("action"))) offer = advice.offer(*action);
  if (entry.contains("option")) offer = advice.offer_of_option(text("option"));
  return offer != nullptr ? offer->change : advice.change;
}

bool Choices::is_picked(const Advice& advice) const {
  const auto change = change_for(advice);
  return change.is_edit() && entries_.value(entry_key(advice))
                                 .toMap()
                                 .value("picked", !only_puts_back(change))
                                 .toBool();
}

std::size_t Choices::count_picked(const Findings& findings) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      findings.advice, [&](const Advice* advice) { return is_picked(*advice); }));
}

PatchPlan Choices::plan(const Findings& findings) const {
  PatchChoices own;
  for (const auto* advice : findings.advice) {
    if (!follows_advice(*advice)) own.changes[TestInBuild::of(advice->risk)] = change_for(*advice);
  }
  auto made = plan_patch(findings, own);
  std::erase_if(made.items, [&](const PatchItem& item) { return !is_picked(*item.advice); });
  return made;
}

void Choices::choose(const Advice& advice, const Change& change) {
  QVariantMap entry{{"picked", true}};
  if (change.remedy == advice.change.remedy) {
    // It goes on following the advice.
  } else if (const auto* type = change.as<DisableType>()) {
    entry["option"] = qt(type->option);
  } else if (change.scope() == Scope::test) {
    entry["action"] = qt(name_of(change.action()));
  } else {
    entry["disable"] = qt(join(change.cases().disable, "\n"));
    entry["enable"] = qt(join(change.cases().enable, "\n"));
  }
  entries_[entry_key(advice)] = entry;
  save();
}

void Choices::reset(const Advice& advice) {
  entries_.remove(entry_key(advice));
  save();
}

void Choices::pick(const std::vector<const Advice*>& advice, bool is_wanted) {
  for (const auto* each : advice) {
    auto entry = entries_.value(entry_key(*each)).toMap();
    entry["picked"] = is_wanted;
    entries_[entry_key(*each)] = entry;
  }
  save();
}

}  // namespace overrun::ui
