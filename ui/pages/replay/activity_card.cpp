#include "pages/replay/activity_card.hpp"

#include "report/measure_text.hpp"
#include "report/replay_text.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

#include <QMenu>

namespace overrun::ui {
namespace {

using ActivityColumn = TableOf<ActivityPair>::Column;

Cell activity_time_cell(double seconds) {
  return {seconds > 0 ? qt(fine_seconds_text(seconds)) : "", seconds};
}

Cell calls_cell(const Activity& activity) {
  return {activity.calls > 0 ? qt(count_text(activity.calls)) : "", activity.calls};
}

std::vector<ActivityColumn> activity_columns(bool is_compared) {
  using Row = const ActivityPair&;
  const ActivityColumn name{QObject::tr("Kernel or copy"), ColumnKind::name,
                            [](Row pair) { return Cell{qt(activity_name(pair.own))}; }};
  const ActivityColumn calls{QObject::tr("Calls"), ColumnKind::number,
                             [](Row pair) { return calls_cell(pair.own); }};
  const ActivityColumn total{QObject::tr("Total"), ColumnKind::number,
                             [](Row pair) { return activity_time_cell(pair.own.seconds); }};
  if (is_compared) {
    return {name,
            calls,
            total,
            {QObject::tr("Calls there"), ColumnKind::number,
             [](Row pair) { return calls_cell(pair.other); }},
            {QObject::tr("Total there"), ColumnKind::number,
             [](Row pair) { return activity_time_cell(pair.other.seconds); }}};
  }
  const auto kind = [](Row pair) {
    return Cell{pair.own.name.empty() ? "" : qt(name_of(pair.own.kind)), {}, Tone::muted};
  };
  const auto each = [](Row pair) {
    return activity_time_cell(
        pair.own.calls > 0 ? pair.own.seconds / static_cast<double>(pair.own.calls) : 0);
  };
  return {name,
          {QObject::tr("Kind"), ColumnKind::fixed, kind,
           QObject::tr("A region's time includes all that it holds")},
          calls,
          {QObject::tr("Each"), ColumnKind::number, each},
          total};
}

}  // namespace

ActivityCard::ActivityCard()
    : title_(heading("", "activity_title")),
      compare_(menu_button("compare_case", tr("&Compare with"),
                           [this](QMenu* menu) { offer_pairs(menu); })),
      table_(new TableOf<ActivityPair>("activities", tr("Where the case's time goes"))),
      note_(plain_label("activity_note")) {
  note_->setFont(small_font());
  set_tone(note_, Tone::muted);
  table_->set_empty_text(tr("Its kernels and copies show here once it has been traced."));
  fill(this, card({{row({{title_, 1}, {compare_, 0}}), 0}, {table_, 1}, {note_, 0}}));
}

void ActivityCard::show_case(MeasuredSubjectPtr subject, const std::string& name) {
  subject_ = std::move(subject);
  case_ = subject_->test.find(name);
  pairs_.clear();
  if (case_ != nullptr) pairs_ = subject_->comparer->comparisons_of(*case_);
  compare_->setVisible(!pairs_.empty());
  title_->setText(subject_->label_of(name));
  show_activities(nullptr);
}

QString ActivityCard::twin_text() const {
  const auto twin = std::ranges::find(pairs_, "", &CasePair::other_folder);
  if (twin == pairs_.end()) return "";
  return qt(comparison_text(*twin, subject_->label_of(twin->other->name).toStdString()));
}

void ActivityCard::offer_pairs(QMenu* menu) {
  menu->addAction(tr("&Nothing"), this, [this] { show_activities(nullptr); });
  for (const auto& pair : pairs_) {
    const auto text =
        pair.other_folder.empty() ? subject_->label_of(pair.other->name) : qt(pair.other_folder);
    // New results may replace the pairs while the menu is open.
    menu->addAction(literal(text), this, [this, pair, shown = subject_] {
      if (shown == subject_) show_activities(&pair);
    });
  }
}

void ActivityCard::show_activities(const CasePair* pair) {
  std::vector<ActivityPair> rows;
  std::string note;
  if (pair != nullptr) {
    rows = pair->activities();
    note = comparison_text(*pair, pair->other_folder.empty()
                                      ? subject_->label_of(pair->other->name).toStdString()
                                      : "");
  } else if (case_ != nullptr && case_->breakdown) {
    for (const auto& activity : case_->breakdown->activities) {
      if (activity.seconds > 0) rows.push_back({activity});
    }
    note = tracing_text(*case_->breakdown);
  }
  note_->setText(qt(note));
  note_->setVisible(!note.empty());
  table_->show_rows(std::move(rows), activity_columns(pair != nullptr));
}

}  // namespace overrun::ui
