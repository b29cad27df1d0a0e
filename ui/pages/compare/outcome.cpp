#include "pages/compare/outcome.hpp"

#include "report/comparison_text.hpp"
#include "widgets/run_cells.hpp"
#include "widgets/words.hpp"

#include <QObject>

#include <cmath>

namespace overrun::ui {
namespace {

QString breakage_text(std::size_t passing, std::size_t unknown, const QString& broken,
                      const QString& other) {
  const auto first = plural(passing + unknown, QObject::tr("%n test failed on %1."),
                            QObject::tr("%n tests failed on %1."))
                         .arg(broken);
  if (unknown == 0)
    return plural(passing, QObject::tr("%1 %2 passed it"), QObject::tr("%1 %2 passed them all"))
        .arg(first, other);
  if (passing == 0)
    return plural(unknown, QObject::tr("%1 %2 has no result for it"),
                  QObject::tr("%1 %2 has no result for any of them"))
        .arg(first, other);
  return QObject::tr("%1 %2 passed %3 of them and has no result for the other %4")
      .arg(first, other, QString::number(passing), QString::number(unknown));
}

long percent_of(double ratio) {
  return std::lround(100 * (ratio - 1));
}

}  // namespace

Outcome outcome_of(const ComparedTest& test) {
  switch (test.verdict) {
    case Verdict::fails_in_a: return Outcome::fails_on_a;
    case Verdict::fails_in_b: return Outcome::fails_on_b;
    case Verdict::fails_in_both: return Outcome::fails_on_both;
    case Verdict::missing_in_b:
      return test.a.fails ? Outcome::fails_on_a_unknown_on_b : Outcome::others;
    case Verdict::missing_in_a:
      return test.b.fails ? Outcome::fails_on_b_unknown_on_a : Outcome::others;
    case Verdict::faster: return Outcome::faster;
    case Verdict::slower: return Outcome::slower;
    default: return Outcome::others;
  }
}

QString caption_of(Outcome outcome, const SideNames& sides) {
  switch (outcome) {
    case Outcome::fails_on_a: return QObject::tr("Failed only on %1").arg(sides.a);
    case Outcome::fails_on_b: return QObject::tr("Failed only on %1").arg(sides.b);
    case Outcome::fails_on_a_unknown_on_b: return QObject::tr("Failed; not run on %1").arg(sides.b);
    case Outcome::fails_on_b_unknown_on_a: return QObject::tr("Failed; not run on %1").arg(sides.a);
    case Outcome::fails_on_both: return QObject::tr("Failed on both");
    case Outcome::faster: return QObject::tr("Faster on %1").arg(sides.b);
    case Outcome::slower: return QObject::tr("Slower on %1").arg(sides.b);
    case Outcome::others: break;
  }
  return QObject::tr("Same or unclear");
}

Tone tone_of(Outcome outcome) {
  switch (outcome) {
    case Outcome::faster: return Tone::good;
    case Outcome::slower: return Tone::near_limit;
    case Outcome::others: return Tone::plain;
    default: return Tone::failure;
  }
}

QString comparison_headline(const Comparison& comparison, const SideNames& sides) {
  using enum Outcome;
  std::map<Outcome, std::size_t> counts;
  for (const auto& test : comparison.tests) ++counts[outcome_of(test)];
  const auto on_a = counts[fails_on_a] + counts[fails_on_a_unknown_on_b];
  const auto on_b = counts[fails_on_b] + counts[fails_on_b_unknown_on_a];
  if (on_a > 0 && on_b > 0)
    return plural(on_a, QObject::tr("%n test failed on %1, and %2 others on %3"),
                  QObject::tr("%n tests failed on %1, and %2 others on %3"))
        .arg(sides.a, QString::number(on_b), sides.b);
  const auto on_both = counts[fails_on_both] == 0
                           ? ""
                           : QObject::tr(". %1 more failed on both").arg(counts[fails_on_both]);
  if (on_a > 0)
    return breakage_text(counts[fails_on_a], counts[fails_on_a_unknown_on_b], sides.a, sides.b) +
           on_both;
  if (on_b > 0)
    return breakage_text(counts[fails_on_b], counts[fails_on_b_unknown_on_a], sides.b, sides.a) +
           on_both;
  if (counts[fails_on_both] > 0)
    return plural(counts[fails_on_both],
                  QObject::tr("%n test failed on both sides, and none on one alone"),
                  QObject::tr("%n tests failed on both sides, and none on one alone"));
  if (comparison.tests.empty()) return QObject::tr("No test ran on either side");
  return QObject::tr("No test that ran failed. %1").arg(overall_text(comparison.overall, sides));
}

QString overall_text(const Ratio& ratio, const SideNames& sides) {
  if (!ratio.value || !ratio.low || !ratio.high)
    return QObject::tr("Too few runs are alike to compare times");
  if (*ratio.low <= 1 && *ratio.high >= 1)
    return QObject::tr("No clear difference in time overall");
  const auto size = [](double value) { return QString::number(std::abs(percent_of(value))); };
  if (*ratio.value < 1)
    return QObject::tr("%1 takes %2% less time overall (%3 to %4%)")
        .arg(sides.b, size(*ratio.value), size(*ratio.high), size(*ratio.low));
  return QObject::tr("%1 takes %2% more time overall (%3 to %4%)")
      .arg(sides.b, size(*ratio.value), size(*ratio.low), size(*ratio.high));
}

Cell side_cell(const ComparedTest& test, Side side) {
  const auto& own = side == Side::a ? test.a : test.b;
  const auto tip = qt(evidence_text(test));
  if (own.runs == 0 ||
      test.verdict == (side == Side::a ? Verdict::missing_in_a : Verdict::missing_in_b))
    return {marked(Tone::muted, QObject::tr("No result")), -1, Tone::muted, tip};
  if (!own.fails)
    return {marked(Tone::good, own.seconds ? seconds_label(*own.seconds) : QObject::tr("Passed")),
            own.seconds, Tone::good, tip};
  const auto& run = *own.last_bad;
  const auto tone = tone_of(run.status);
  const auto text = run.timed_out() ? time_cell(run.status, run.seconds).text
                                    : QObject::tr("%1 of %2").arg(own.failures).arg(own.runs);
  return {marked(tone, text), std::numeric_limits<double>::infinity(), tone, tip};
}

Cell case_side_cell(const ComparedTest& one_case, Side side) {
  auto cell = side_cell(one_case, side);
  if (cell.tone != Tone::muted) return cell;
  cell.text = marked(Tone::muted, QObject::tr("Not known"));
  cell.tip = QObject::tr("No stored output of this side has the case.");
  return cell;
}

Cell change_cell(const ComparedTest& test) {
  const auto& ratio = test.ratio;
  const auto tip = test.times ? qt(ratio_text(ratio)) : qt(evidence_text(test));
  if (test.verdict == Verdict::same) return {QObject::tr("same"), 1, Tone::muted, tip};
  if (test.verdict == Verdict::confounded || test.verdict == Verdict::inconclusive)
    return {QObject::tr("unclear"), ratio.value, Tone::muted, tip};
  if (!ratio.value || !ratio.low || !ratio.high ||
      (test.verdict != Verdict::faster && test.verdict != Verdict::slower))
    return {.tip = tip};
  const auto change = percent_of(*ratio.value);
  return {QString("%1%2% ± %3")
              .arg(change < 0 ? "−" : "+")
              .arg(std::abs(change))
              .arg(std::lround(50 * (*ratio.high - *ratio.low))),
          ratio.value, tone_of(outcome_of(test)), tip};
}

}  // namespace overrun::ui
