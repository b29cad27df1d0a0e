#include "report/progress_text.hpp"

#include <cmath>

namespace overrun {

std::string progress_text(const Progress& progress) {
  constexpr double most_seconds_shown = 90;
  auto text = progress.phase;
  if (progress.total > 0) text += fmt::format(": {} of {}", progress.done, progress.total);
  if (!progress.seconds_left) return text;
  if (*progress.seconds_left > most_seconds_shown)
    return text + fmt::format(", about {:.0f} min left", *progress.seconds_left / 60);
  return text + fmt::format(", about {:.0f} s left", std::ceil(*progress.seconds_left));
}

}  // namespace overrun
