#pragma once

#include "widgets/place.hpp"
#include "widgets/theme.hpp"

#include <vector>

namespace overrun::ui {

/// One night of a strip. Later values are worse.
enum class NightMark : std::uint8_t { none, passed, near_limit, failed, timeout };

/// What a table shows in one place. Its column's kind says which parts are drawn.
struct Cell {
  QString text;
  std::optional<double> rank;  // sorts in place of the text
  Tone tone = Tone::plain;
  QString tip;   // in place of the text
  QString note;  // a second line; all that a tile shows
  std::optional<Place> link;
  std::optional<bool> ticked;
  bool can_tick = true;
  bool is_struck = false;
  double share = 0;  // a bar's length, or a tile's strength
  std::vector<NightMark> strip;
  /// A bar of several colours, in place of the text. The shares add up to 1 at most.
  std::vector<std::pair<double, QColor>> stack;
};

enum class ColumnKind {
  name,   // gets room first, and is cut where its neighbours are the same
  text,   // is cut at the end
  fixed,  // is never cut
  number,
  pill,
  strip,
  bar,
  tile,
};

}  // namespace overrun::ui
