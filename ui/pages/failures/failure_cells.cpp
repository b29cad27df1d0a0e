#include "pages/failures/failure_cells.hpp"

#include "widgets/run_cells.hpp"
#include "widgets/words.hpp"

#include <QObject>
#include "report/failure_text.hpp"

namespace overrun::ui {

Cell state_cell(const Failure& failure) {
  const auto state = failure.state;
  const auto tip = QObject::tr("Since %1. %2")
                       .arg(date_label(failure.first_bad->day), qt(evidence_text(failure)));
  const auto bad = failure.signature.kind == FailureKind::timeout ? Tone::timeout : Tone::failure;
  const auto cell = [&](Tone tone, const QString& word) {
    return Cell{marked(tone, word), urgency_rank(state), tone, tip};
  };
  switch (state) {
    case FailureState::fresh: return cell(bad, QObject::tr("New"));
    case FailureState::persistent: return cell(bad, QObject::tr("Ongoing"));
    case FailureState::flaky: return cell(bad, QObject::tr("Flaky"));
    case FailureState::inconclusive: return cell(Tone::muted, QObject::tr("Unclear"));
    case FailureState::infrastructure: return cell(Tone::muted, QObject::tr("Machine"));
    case FailureState::fixed: break;
  }
  return cell(Tone::good, QObject::tr("Fixed"));
}

QString group_title(const FailureGroup& group) {
  if (group.lead().test.empty())
    return group.builds.size() == 1 ? QObject::tr("The job of %1").arg(qt(group.builds.front()))
                                    : QObject::tr("The jobs of %1 builds").arg(group.builds.size());
  return list_label(group.tests, 1);
}

Cell failure_tile(const FailureNights::Night& night) {
  constexpr double strength = 0.25;
  if (night.run == nullptr)
    return {.text = QObject::tr("No result"), .tone = Tone::muted, .note = "–"};
  const auto text = QObject::tr("%1 with this failure, %2 with another, %3 passed")
                        .arg(night.failing)
                        .arg(night.failing_otherwise)
                        .arg(night.passing);
  if (night.failing > 0) {
    const auto tone = tone_of(night.run->status);
    return {.text = text,
            .rank = -night.failing,
            .tone = tone,
            .note = marked(tone, "").trimmed() +
                    (night.failing > 1 ? QString::number(night.failing) : ""),
            .share = strength};
  }
  if (night.failing_otherwise > 0)
    return {.text = text, .rank = 0, .tone = Tone::muted, .note = "○", .share = strength};
  return {.text = text, .rank = 1, .tone = Tone::passed, .share = 2 * strength};
}

}  // namespace overrun::ui
