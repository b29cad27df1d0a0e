#pragma once

#include "model/change.hpp"
#include "model/history.hpp"
#include "model/policy.hpp"

// The follow-up of a patch needs the filter that its test now runs with, which only an output
// shows.
namespace overrun {

/// Whether the change is recent enough, on the day `last`, for its outputs to be worth a request.
bool is_still_followed(const SavedChange& change, Day last, const Policy& policy);

/// Adds the newest run of each site in the change's build. `history` holds only the change's test.
void add_followup_outputs(const SavedChange& change, const History& history,
                          std::vector<RunKey>& wanted);

}  // namespace overrun
