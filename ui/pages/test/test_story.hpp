// Which part of a test's history to show first.
#pragma once

#include "shell/session.hpp"

namespace overrun::ui {

/// The runs of the session's nights, or of all nights if those hold none or `all_nights` is set.
/// `other` may be another test's result for the same arguments. For a worker.
History history_for_page(const Session& session, const std::string& test, bool all_nights,
                         const History* other);

/// The newest run of each build, the worst first.
std::vector<const StoredRun*> latest_runs(const TestHistory& test);

/// The run of that night; without a night, the last that went wrong since `recent`, or else the
/// last. Null if the build has none.
const StoredRun* run_to_show(const TestHistory& test, const std::string& build,
                             std::optional<Day> night, Day recent);

}  // namespace overrun::ui
