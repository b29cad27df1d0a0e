#pragma once

#include "base/text.hpp"

namespace overrun {

/// The terminal that a table is for. A size of 0 sets no limit, as in a pipe.
struct Screen {
  std::size_t width = 0;
  std::size_t height = 0;
  bool has_colour = false;
};

/// A column's name may be followed by marks, which count on a screen only:
/// `?` it may go for want of room; `!` the rows are sorted by it, the worst or the largest first;
/// `<` the rows come oldest first, and are turned round.
std::string column_name(std::string_view column);

/// Lines up the cells. To fit a screen it leaves out rows and columns and shortens names, and says
/// so.
std::string text_table(const Names& columns, std::vector<Names> rows, const Screen& screen);

}  // namespace overrun
