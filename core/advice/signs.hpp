#pragma once

#include "timing/trend.hpp"

#include <variant>

// What the runs of a test show of why it is slow. Runs point into the History.
namespace overrun {

/// None of its runs has a time.
struct NoTimes {};

/// Its only trouble is a timeout that came well before its limit.
struct CutShort {
  const StoredRun* run = nullptr;
};

/// A timeout spent far longer in one place than the test ever needs there.
struct Hang {
  Day day{};
  double stalled_seconds = 0;
  std::string case_name;     // empty if it stalled after its last case
  double usual_seconds = 0;  // of that case, at most
  /// The case never finished here, and has not run for so long that it could not just be slow.
  bool is_doubtful = false;
};

/// Builds time out in one case, which has finished nowhere.
struct NeverFinishes {
  std::string case_name;
  std::size_t builds = 0;
};

/// On its bad nights the submission's other tests were slow too.
struct SlowMachine {
  RunList slowed;
  double machine_ratio = 1;
  double usual_seconds = 0;  // on the other nights
};

/// It slowed in several builds at once, and their machines did not.
struct Regression {
  Step rise;
  Names other_builds;
  bool finished_somewhere = false;  // another build got through the same rise
};

/// Only rows picked by status or time are known, and it was not among them on many nights.
struct PickedRows {
  int unseen_nights = 0;
};

struct Swings {
  const StoredRun* quickest = nullptr;
  const StoredRun* slowest = nullptr;
  int swings = 0;
  std::size_t runs = 0;
};

struct OneBadNight {
  const StoredRun* run = nullptr;
  std::size_t other_runs = 0;
  double usual_seconds = 0;
};

/// Slow nights that nothing explains, and too few to be a new baseline.
struct FewSlowNights {
  RunList slow;
  double usual_seconds = 0;
  int baseline_nights = 0;
};

/// It has been quick for too few nights to be sure of.
struct MaybeFixed {
  Day since{};
  double seconds = 0;
};

/// On its last night it had far quicker or far fewer cases.
struct MaybeChanged {
  Day day{};
};

/// Only the runs since this step count.
struct NewBaseline {
  Step step;
};

/// What a cause was told by. Nothing, for a test that is just steadily slow.
using Sign = std::variant<std::monostate, NoTimes, CutShort, Hang, NeverFinishes, SlowMachine,
                          Regression, PickedRows, Swings, OneBadNight, FewSlowNights, MaybeFixed,
                          MaybeChanged, NewBaseline>;

}  // namespace overrun
