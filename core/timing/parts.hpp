#pragma once

#include "timing/runs.hpp"

// A test that a patch has split reports as several. These functions tie them together again.
namespace overrun {

/// `T` for `T_part2`, and for `T_shard2` as older patches name it. Otherwise the name itself.
std::string_view whole_test_name(std::string_view test);

/// 2 for `T_part2`; 1 for a name that is no part's.
int part_number(std::string_view test);

/// Every name that the parts of a test may have, its own included.
Names possible_part_names(const std::string& test);

/// Sets `StoredRun::parts` and `TestHistory::part_of`. `tests` are sorted by name.
void count_parts(std::vector<TestHistory>& tests);

/// Puts the runs from before a split in front of each part's own, so that what they showed of its
/// limit and its cases is not lost. After `count_parts`.
void continue_histories(std::vector<TestHistory>& tests);

/// For each submission, oldest first, the run that tells most about a split: a timeout, or else the
/// longest.
RunList slowest_parts(const std::vector<TestHistory>& parts);

}  // namespace overrun
