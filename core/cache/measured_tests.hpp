#pragma once

#include "cache/cache.hpp"
#include "model/measured.hpp"

namespace overrun {

/// In place of any of the same project, build, test and folder.
void store_measured_test(Cache& cache, const MeasuredTest& test);
void forget_measured_test(Cache& cache, const MeasuredTest& test);

enum class WithTraces { no, yes };
/// Those whose test matches, newest first.
std::vector<MeasuredTest> list_measured_tests(Cache& cache, const std::string& test_glob,
                                              WithTraces with_traces);

}  // namespace overrun
