#include "pages/replay/case_table.hpp"

#include "frameworks/case_vocabulary.hpp"
#include "report/measure_text.hpp"
#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

#include <QHBoxLayout>
#include <QPixmap>

namespace overrun::ui {
namespace {

struct TimePart {
  QString title;
  QColor paint;
  double seconds = 0;
};

/// Neighbours differ in lightness as well as in hue.
std::vector<TimePart> time_parts(const Breakdown& breakdown) {
  return {{QObject::tr("host code"), series_colour(4), breakdown.seconds_in(Activity::Kind::host)},
          {QObject::tr("copies"), series_colour(2), breakdown.seconds_in(Activity::Kind::copy)},
          {QObject::tr("allocation"), series_colour(5),
           breakdown.seconds_in(Activity::Kind::allocation)},
          {QObject::tr("kernels"), series_colour(0), breakdown.kernel_seconds()}};
}

Cell where_time_goes_cell(const MeasuredCase& measured, double longest) {
  if (!measured.seconds || longest <= 0) return {};
  const double length = *measured.seconds / longest;
  Cell cell{.rank = measured.seconds};
  if (!measured.breakdown || measured.breakdown->total_seconds() <= 0) {
    cell.stack = {{length, colour(Tone::passed)}};
    return cell;
  }
  QStringList words;
  for (const auto& part : time_parts(*measured.breakdown)) {
    const double share = part.seconds / measured.breakdown->total_seconds();
    cell.stack.emplace_back(length * share, part.paint);
    words.append(QString("%1 %2%").arg(part.title).arg(qRound(100 * share)));
  }
  cell.text = words.join(", ");
  return cell;
}

Cell limited_by_cell(const MeasuredCase& measured) {
  const auto detail = qt(measured.detail);
  if (measured.status == LocalStatus::failed)
    return {QObject::tr("Failed"), {}, Tone::failure, detail};
  if (measured.status == LocalStatus::crashed)
    return {QObject::tr("Crashed"), {}, Tone::failure, detail};
  if (measured.status == LocalStatus::skipped)
    return {QObject::tr("Skipped"), {}, Tone::muted, detail};
  if (!measured.breakdown) return {};
  const auto limit = measured.breakdown->limited_by;
  const bool is_on_host = limit == LimitedBy::host || limit == LimitedBy::copies;
  return {qt(limit_title(*measured.breakdown)),
          {},
          is_on_host ? Tone::near_limit : Tone::accent,
          qt(help_text(measured))};
}

std::optional<double> seconds_on_dashboard(const DashboardTimes& dashboard,
                                           const std::string& name) {
  for (const auto* times : {&dashboard.finished, &dashboard.cut}) {
    if (const auto found = times->find(name); found != times->end()) return found->second;
  }
  return std::nullopt;
}

/// Before a measurement, the dashboard's cases stand in. The slowest come first.
std::vector<MeasuredCase> rows_of_subject(const MeasuredSubject& subject) {
  auto rows = subject.test.cases;
  if (rows.empty()) {
    for (const auto* times : {&subject.dashboard.cut, &subject.dashboard.finished}) {
      for (const auto& [name, seconds] : *times) rows.push_back({name});
    }
  }
  std::ranges::stable_sort(rows, std::greater(), [&](const MeasuredCase& measured) {
    return std::pair(measured.seconds, seconds_on_dashboard(subject.dashboard, measured.name));
  });
  return rows;
}

}  // namespace

MeasuredView MeasuredSubject::view() const {
  return view_of(test, dashboard, stored);
}

QString MeasuredSubject::label_of(const std::string& name) const {
  return name.empty() ? qt(test.test) : labels.whole(split_case_name(name));
}

QWidget* time_legend() {
  auto* legend = new QWidget;
  auto* layout = new QHBoxLayout(legend);
  layout->setContentsMargins({});
  layout->setSpacing(gap);
  for (const auto& part : time_parts({})) {
    QPixmap square(2 * gap, 2 * gap);
    square.fill(part.paint);
    auto* swatch = new QLabel;
    swatch->setPixmap(square);
    layout->addSpacing(2 * gap);
    layout->addWidget(swatch);
    layout->addWidget(muted_label("", part.title));
  }
  return legend;
}

CaseTable::CaseTable() : TableOf("measured_cases", tr("The test's cases")) {}

void CaseTable::show_subject(const MeasuredSubjectPtr& subject) {
  using Row = const MeasuredCase&;
  auto rows = rows_of_subject(*subject);
  const double longest = rows.empty() ? 0 : rows.front().seconds.value_or(0);
  const auto name = [subject](Row measured) {
    return Cell{.text = subject->label_of(measured.name), .tip = qt(measured.name)};
  };
  const auto on_dashboard = [subject](Row measured) {
    const bool has_finished = subject->dashboard.finished.contains(measured.name);
    return Cell{qt(dashboard_time_text(subject->dashboard, measured.name)),
                seconds_on_dashboard(subject->dashboard, measured.name),
                has_finished ? Tone::plain : Tone::muted};
  };
  const auto here = [](Row measured) {
    return Cell{qt(measured_time_text(measured)), measured.seconds,
                measured.status == LocalStatus::timeout ? Tone::timeout : Tone::plain};
  };
  show_rows(std::move(rows),
            {{tr("Case"), ColumnKind::name, name},
             {tr("On the dashboard"), ColumnKind::number, on_dashboard},
             {tr("Here"), ColumnKind::number, here, tr("One run, without the tracer")},
             {tr("Where the time goes"), ColumnKind::bar,
              [longest](Row measured) { return where_time_goes_cell(measured, longest); }},
             {tr("Limited by"), ColumnKind::pill, limited_by_cell}});
}

}  // namespace overrun::ui
