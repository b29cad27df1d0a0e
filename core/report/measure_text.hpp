#pragma once

#include "advice/advice.hpp"
#include "execute/case_pair.hpp"
#include "execute/measure.hpp"

// Words for what `measure` finds.
namespace overrun {

/// "8.0 s", or "≥ 30 s" for a case that was cut. Empty without a time.
std::string measured_time_text(const MeasuredCase& measured);
/// "21 s", "≥ 40 s" or "never finished". Empty where the dashboard has no case of the test.
std::string dashboard_time_text(const DashboardTimes& dashboard, const std::string& name);
/// "134,000".
std::string count_text(std::int64_t count);

/// "Many small launches".
std::string limit_title(const Breakdown& breakdown);
/// Continues the name of a case: "spends 69% of its time on the host and in copies".
std::string verdict_text(const MeasuredCase& measured);
/// What would help, in a sentence or two. Empty for a case that was not traced.
std::string help_text(const MeasuredCase& measured);
/// How it was traced, and what that added.
std::string tracing_text(const Breakdown& breakdown);
/// The verdict and what would help, for a terminal.
std::string case_summary(const MeasuredCase& measured, const std::string& test);

std::string activity_name(const Activity& activity);
/// How the two times compare, and where they differ most. `twin_label` stands for a twin's name.
std::string comparison_text(const CasePair& comparison, const std::string& twin_label = "");

/// Cases that did not pass, and what could not be measured.
Names measurement_notes(const TestMeasurement& measurement, bool was_traced);
/// What a measurement does to a test's forecast. `advice` is null for a test far from its limit.
std::string measuring_effect_text(const MeasuredTest& measured, const Advice* advice);

}  // namespace overrun
