#pragma once

#include "failures/output_text.hpp"
#include "patch/checkout.hpp"
#include "widgets/theme.hpp"

#include <memory>

namespace overrun::ui {

/// Text for an OutputView: a log, or a diff.
struct Listing {
  struct LineLook {
    Tone tone = Tone::plain;
    std::optional<Tone> ground;
    bool is_heading = false;
    std::size_t number = 0;  // 0 for none
  };

  std::shared_ptr<const OutputText> text;
  std::vector<LineLook> diff_lines;  // empty for a log

  LineLook look_of(std::size_t line) const;
};

/// Each file under its name, with the numbers that its lines will have. For a worker.
Listing diff_listing(const std::vector<FileEdit>& edits);

}  // namespace overrun::ui
