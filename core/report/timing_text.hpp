#pragma once

#include "advice/signs.hpp"
#include "timing/forecast/forecast.hpp"
#include "timing/risk.hpp"

// Words for limits, forecasts and the signs of a cause.
namespace overrun {

inline constexpr std::string_view unknown_mode_hint =
    "The build's mode is unknown, so it is not protected as an optimised one would be; the policy "
    "can give it as a facet.";

/// The advice that goes with truncated output.
inline constexpr std::string_view truncation_hint =
    "The output was truncated, so it shows only some of the cases and not where the run ended. To "
    "keep it whole, put set(CTEST_CUSTOM_MAXIMUM_PASSED_TEST_OUTPUT_SIZE 0) in CTestCustom.cmake "
    "(FAILED in place of PASSED for tests that do not pass).";

/// "about 412 s (370 to 460 s)".
std::string forecast_text(const Forecast& forecast);
/// The slowest run, as `≥ 600 s` if it timed out. Empty if no time is known.
std::string worst_text(const Risk& risk);
/// Continues "The limit is ...".
std::string_view limit_source_text(LimitSource source);
/// What was left out of a risk's runs. Empty if nothing was.
std::string set_aside_text(const Risk& risk);
std::string gap_text(Day gap_ends);
std::string future_submissions_text(const std::vector<SubmissionPtr>& submissions);
/// Where a series ran, for a sentence.
std::string place_text(const Series& series);
/// Whole sentences; none for a test that is just steadily slow.
std::string sign_text(const Sign& sign, const Risk& risk);

}  // namespace overrun
