#include "widgets/run_cells.hpp"

#include "widgets/words.hpp"

#include <QObject>

namespace overrun::ui {

QString marked(Tone tone, const QString& text) {
  switch (tone) {
    case Tone::timeout: return "▲ " + text;
    case Tone::failure: return "✕ " + text;
    case Tone::near_limit: return "● " + text;
    case Tone::good: return "✓ " + text;
    default: return "– " + text;
  }
}

Tone tone_of(Status status) {
  switch (status) {
    case Status::timeout: return Tone::timeout;
    case Status::failed: return Tone::failure;
    case Status::passed: return Tone::good;
    case Status::skipped: break;
  }
  return Tone::muted;
}

QString status_label(Status status) {
  switch (status) {
    case Status::timeout: return QObject::tr("Timed out");
    case Status::failed: return QObject::tr("Failed");
    case Status::passed: return QObject::tr("Passed");
    case Status::skipped: break;
  }
  return QObject::tr("Not run");
}

Cell time_cell(Status status, std::optional<double> seconds) {
  if (!seconds || status == Status::skipped) return {};
  if (status == Status::timeout) return {"≥ " + seconds_label(*seconds), seconds, Tone::timeout};
  if (status == Status::failed)
    return {marked(Tone::failure, seconds_label(*seconds)), seconds, Tone::failure};
  return {seconds_label(*seconds), seconds};
}

Cell status_cell(Status status) {
  return {marked(tone_of(status), status_label(status)), -static_cast<double>(mark_of(status)),
          tone_of(status)};
}

Cell test_link(const std::string& test, const std::string& build) {
  return {.text = qt(test), .link = Place{PageId::test, test, build}};
}

NightMark mark_of(Status status) {
  switch (status) {
    case Status::timeout: return NightMark::timeout;
    case Status::failed: return NightMark::failed;
    case Status::passed: return NightMark::passed;
    case Status::skipped: break;
  }
  return NightMark::none;
}

DayRange strip_days(DayRange days) {
  constexpr int most_nights = 14;
  return DayRange::ending(days.last, std::clamp(days.length(), 1, most_nights));
}

QString strip_legend() {
  return QObject::tr(
      "One bar for each of the last nights.\nTall: timed out. Broken: failed. Middling: near the "
      "limit.\n"
      "Short: passed. Dash: no result.");
}

Cell strip_cell(std::vector<NightMark> marks) {
  const auto count = [&](NightMark mark) { return std::ranges::count(marks, mark); };
  const auto text = QObject::tr("%1 timed out, %2 failed, %3 passed, %4 without a result")
                        .arg(count(NightMark::timeout))
                        .arg(count(NightMark::failed))
                        .arg(count(NightMark::passed) + count(NightMark::near_limit))
                        .arg(count(NightMark::none));
  const auto bad_nights = static_cast<double>(count(NightMark::timeout) + count(NightMark::failed));
  return {.text = text, .rank = -bad_nights, .strip = std::move(marks)};
}

Cell strip_cell(const std::vector<const Series*>& series, DayRange days,
                std::optional<double> near_seconds) {
  days = strip_days(days);
  std::vector<NightMark> marks(static_cast<std::size_t>(days.length()));
  for (const auto* each : series) {
    for (const auto& run : each->runs) {
      if (!days.contains(run.day())) continue;
      auto mark = mark_of(run.status);
      if (mark == NightMark::passed && near_seconds && run.seconds >= near_seconds)
        mark = NightMark::near_limit;
      auto& worst = marks[days.index_of(run.day())];
      worst = std::max(worst, mark);
    }
  }
  return strip_cell(std::move(marks));
}

std::vector<const Series*> series_in(const TestHistory* test, const std::string& build) {
  std::vector<const Series*> found;
  if (test == nullptr) return found;
  for (const auto& series : test->series) {
    if (series.build() == build) found.push_back(&series);
  }
  return found;
}

}  // namespace overrun::ui
