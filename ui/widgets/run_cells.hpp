// Cells for runs, which many tables show.
#pragma once

#include "model/history.hpp"
#include "widgets/cell.hpp"

namespace overrun::ui {

/// With the shape that goes with its colour: "▲ Timeout".
QString marked(Tone tone, const QString& text);
Tone tone_of(Status status);
QString status_label(Status status);

/// "459 s", or "≥ 600 s" for a timeout.
Cell time_cell(Status status, std::optional<double> seconds);
Cell status_cell(Status status);
Cell test_link(const std::string& test, const std::string& build = "");

/// The last nights of `days` that a strip has room for.
DayRange strip_days(DayRange days);
Cell strip_cell(std::vector<NightMark> marks);
/// The worst run of each night. A pass of `near_seconds` or more is near the limit.
Cell strip_cell(const std::vector<const Series*>& series, DayRange days,
                std::optional<double> near_seconds = std::nullopt);
NightMark mark_of(Status status);
QString strip_legend();

/// A test's series in one build. `test` may be null.
std::vector<const Series*> series_in(const TestHistory* test, const std::string& build);

}  // namespace overrun::ui
