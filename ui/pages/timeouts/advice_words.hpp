// Advice in the few words that a row or a card has room for.
#pragma once

#include "advice/advice.hpp"
#include "widgets/names.hpp"
#include "widgets/theme.hpp"

namespace overrun::ui {

struct Badge {
  QString text;
  Tone tone = Tone::muted;
};

CaseLabels labels_for(const Advice& advice);

/// "Timed out 4 of 4 runs".
Badge risk_badge(const Risk& risk);
/// Where the time goes, or what else is the cause, in one sentence.
QString conclusion(const Advice& advice, const QString& build);

/// "Disable 5 int cases".
QString remedy_title(const Advice& advice, const Change& change);
QString remedy_detail(const Offer& offer);
/// What it costs.
Badge remedy_badge(const Advice& advice, const Offer& offer);
Tone tone_after(const Advice& advice, const Change& change);

}  // namespace overrun::ui
