#include "report/measure_text.hpp"

#include "report/replay_text.hpp"
#include "report/timing_text.hpp"

#include <algorithm>

namespace overrun {
namespace {

/// A second cause is named beside the first from this share on.
constexpr double notable_share = 0.2;
constexpr std::size_t cases_named_in_a_note = 5;

std::string share_text(double seconds, const Breakdown& breakdown) {
  const double total = breakdown.total_seconds();
  const double percent = total > 0 ? 100 * seconds / total : 0;
  return percent < 1 ? "under 1%" : fmt::format("{:.0f}%", percent);
}

/// What keeps the host busy besides its own code, if anything notable does.
std::optional<Activity::Kind> second_on_host(const Breakdown& breakdown) {
  const auto kind = std::ranges::max({Activity::Kind::copy, Activity::Kind::allocation}, {},
                                     [&](auto of) { return breakdown.seconds_in(of); });
  if (breakdown.seconds_in(kind) < notable_share * breakdown.total_seconds()) return std::nullopt;
  return kind;
}

bool is_mostly_allocation(const Breakdown& breakdown) {
  return breakdown.seconds_in(Activity::Kind::allocation) >
         breakdown.seconds_in(Activity::Kind::host);
}

const Activity* longest_of(Activity::Kind kind, const Breakdown& breakdown) {
  const auto found = std::ranges::find(breakdown.activities, kind, &Activity::kind);
  return found == breakdown.activities.end() ? nullptr : &*found;
}

std::string on_host_text(const Breakdown& breakdown) {
  if (is_mostly_allocation(breakdown))
    return share_text(breakdown.seconds_in(Activity::Kind::allocation), breakdown) +
           " of its time allocating and filling memory";
  const double host = breakdown.seconds_in(Activity::Kind::host);
  const auto second = second_on_host(breakdown);
  if (!second) return share_text(host, breakdown) + " of its time in host code";
  return fmt::format("{} of its time in host code and {}",
                     share_text(host + breakdown.seconds_in(*second), breakdown),
                     second == Activity::Kind::copy ? "copies" : "allocation");
}

std::string where_time_goes(const Breakdown& breakdown) {
  const auto in_kernels = share_text(breakdown.kernel_seconds(), breakdown);
  switch (breakdown.limited_by) {
    case LimitedBy::host: return on_host_text(breakdown);
    case LimitedBy::copies:
      return share_text(breakdown.seconds_in(Activity::Kind::copy), breakdown) +
             " of its time in copies";
    case LimitedBy::launches:
      return fmt::format("{} of its time in {} small launches", in_kernels,
                         count_text(breakdown.launches()));
    case LimitedBy::kernel: break;
  }
  return in_kernels + " of its time in kernels";
}

std::string longest_text(Activity::Kind kind, const Breakdown& breakdown) {
  const auto* longest = longest_of(kind, breakdown);
  if (longest == nullptr) return "";
  return fmt::format("The longest is {}: {} in {} {}. ", activity_name(*longest),
                     fine_seconds_text(longest->seconds), count_text(longest->calls),
                     longest->calls == 1 ? "call" : "calls");
}

std::string without_verdict_text(const MeasuredCase& measured) {
  const auto time = measured_time_text(measured);
  switch (measured.status) {
    case LocalStatus::not_run: return "has not been measured";
    case LocalStatus::skipped: return "is skipped here";
    case LocalStatus::failed: return "fails here";
    case LocalStatus::crashed: return "crashes here";
    case LocalStatus::timeout:
      return "was stopped after " + seconds_text(measured.seconds.value_or(0));
    case LocalStatus::passed: break;
  }
  return "takes " + time + " here";
}

std::string unreached_text(const TestMeasurement& measurement) {
  const auto& test = measurement.measured.test;
  if (measurement.has_unreached_cases)
    return fmt::format(
        "{} runs inside a script that passes no arguments on, so the cases after the one that was "
        "cut are not timed.",
        test);
  return fmt::format("{} lists no cases, so it ran as a whole.", test);
}

}  // namespace

std::string measured_time_text(const MeasuredCase& measured) {
  if (!measured.seconds) return "";
  const bool was_cut =
      measured.status == LocalStatus::timeout || measured.status == LocalStatus::crashed;
  const auto time = *measured.seconds < 1 ? fmt::format("{:.3f} s", *measured.seconds)
                                          : seconds_text(*measured.seconds);
  return was_cut ? "≥ " + time : time;
}

std::string dashboard_time_text(const DashboardTimes& dashboard, const std::string& name) {
  if (const auto found = dashboard.finished.find(name); found != dashboard.finished.end())
    return seconds_text(found->second);
  if (const auto found = dashboard.cut.find(name); found != dashboard.cut.end())
    return "≥ " + seconds_text(found->second);
  return dashboard.finished.empty() && dashboard.cut.empty() ? "" : "never finished";
}

std::string count_text(std::int64_t count) {
  auto digits = std::to_string(count);
  for (auto at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
  return digits;
}

std::string limit_title(const Breakdown& breakdown) {
  switch (breakdown.limited_by) {
    case LimitedBy::copies: return "Copies";
    case LimitedBy::launches: return "Many small launches";
    case LimitedBy::kernel: return "Kernels";
    case LimitedBy::host: break;
  }
  if (is_mostly_allocation(breakdown)) return "Allocation";
  const auto second = second_on_host(breakdown);
  if (!second) return "Host code";
  return second == Activity::Kind::copy ? "Host code and copies" : "Host code and allocation";
}

std::string verdict_text(const MeasuredCase& measured) {
  if (!measured.breakdown || measured.status == LocalStatus::failed ||
      measured.status == LocalStatus::crashed)
    return without_verdict_text(measured);
  if (measured.status == LocalStatus::timeout)
    return without_verdict_text(measured) + ", with " + where_time_goes(*measured.breakdown);
  return "spends " + where_time_goes(*measured.breakdown);
}

std::string help_text(const MeasuredCase& measured) {
  if (!measured.breakdown || measured.status == LocalStatus::failed ||
      measured.status == LocalStatus::crashed)
    return "";
  const auto& breakdown = *measured.breakdown;
  const auto kernels =
      fmt::format("Kernels take {}. ", share_text(breakdown.kernel_seconds(), breakdown));
  switch (breakdown.limited_by) {
    case LimitedBy::host:
      if (is_mostly_allocation(breakdown))
        return kernels +
               "Reusing memory would help, or leaving it unfilled where it is overwritten.";
      return kernels +
             "Faster kernels will help little; less set-up and checking on the host will.";
    case LimitedBy::copies:
      return longest_text(Activity::Kind::copy, breakdown) +
             "Fewer and larger copies would help, or checking results where they are.";
    case LimitedBy::launches:
      return longest_text(Activity::Kind::kernel, breakdown) +
             "A faster GPU will help little; fewer and larger launches will, or fewer iterations.";
    case LimitedBy::kernel: break;
  }
  return longest_text(Activity::Kind::kernel, breakdown) +
         "A smaller problem would help, or a faster kernel.";
}

std::string tracing_text(const Breakdown& breakdown) {
  std::string text = breakdown.has_gpu_times ? "Kernel times are the GPU's own, without fences."
                                             : "Each kernel was fenced and timed on the host.";
  if (breakdown.processes > 1)
    text += fmt::format(" This is the busiest of {} processes.", breakdown.processes);
  if (!breakdown.overhead) return text;
  const double percent = 100 * *breakdown.overhead;
  if (percent < 1) return text + " Tracing added under 1%.";
  return text + fmt::format(" Tracing added {:.0f}%.", percent);
}

std::string case_summary(const MeasuredCase& measured, const std::string& test) {
  auto text =
      fmt::format("{} {}.", measured.name.empty() ? test : measured.name, verdict_text(measured));
  if (const auto help = help_text(measured); !help.empty()) text += " " + help;
  if (measured.breakdown) text += " " + tracing_text(*measured.breakdown);
  return text;
}

std::string activity_name(const Activity& activity) {
  if (!activity.name.empty()) return activity.name;
  switch (activity.kind) {
    case Activity::Kind::host: return "host code";
    case Activity::Kind::launching: return "launching and waiting";
    case Activity::Kind::copy: return "all smaller copies";
    case Activity::Kind::allocation: return "all smaller allocations";
    case Activity::Kind::kernel:
    case Activity::Kind::region: break;
  }
  return "all smaller kernels";
}

std::string comparison_text(const CasePair& comparison, const std::string& twin_label) {
  auto other = "Its twin " + (twin_label.empty() ? comparison.other->name : twin_label);
  if (!comparison.other_folder.empty())
    other = fmt::format("In {}, it", Path(comparison.other_folder).filename().string());
  const auto ratio = comparison.ratio();
  if (!ratio) {
    return fmt::format("{} {}.", other, without_verdict_text(*comparison.other));
  }
  if (!comparison.differs())
    return fmt::format("{} takes about the same time, {}.", other,
                       measured_time_text(*comparison.other));
  auto text = fmt::format("{} takes {:.2f} times as long", other, *ratio);
  if (const auto pairs = comparison.activities(); !pairs.empty()) {
    text += fmt::format("; the largest difference is in {}, {} against {}",
                        activity_name(pairs[0].own), fine_seconds_text(pairs[0].other.seconds),
                        fine_seconds_text(pairs[0].own.seconds));
  }
  return text + ".";
}

Names measurement_notes(const TestMeasurement& measurement, bool was_traced) {
  const auto& measured = measurement.measured;
  Names notes;
  if (measurement.ran_whole) notes.push_back(unreached_text(measurement));
  if (measurement.shared_seconds) {
    notes.push_back(
        fmt::format("The first case of a run pays {} that the others share, so the times are those "
                    "of the cases together.",
                    seconds_text(*measurement.shared_seconds)));
  }
  for (const auto& [suite, seconds] : measured.suite_setups())
    notes.push_back(fmt::format("The suite {} takes {} to set up, outside its cases.", suite,
                                seconds_text(seconds)));
  if (!measurement.absent_cases.empty()) {
    notes.push_back(fmt::format("Warning: here, {} lacks {} that the dashboard has: {}.",
                                measured.test, counted(measurement.absent_cases.size(), "case"),
                                some_of(measurement.absent_cases, cases_named_in_a_note)));
  }
  Names stopped;
  std::size_t with_detail = 0;
  bool has_trace = false;
  for (const auto& name : measurement.order) {
    const auto& one = *measured.find(name);
    const auto label = name.empty() ? measured.test : name;
    has_trace |= one.breakdown.has_value();
    if (one.status == LocalStatus::timeout) stopped.push_back(label);
    if (!one.detail.empty() && ++with_detail <= cases_named_in_a_note)
      notes.push_back(fmt::format("{} ({}): {}", label, name_of(one.status), one.detail));
  }
  if (!stopped.empty()) {
    notes.push_back(fmt::format(
        "Stopped after {}, the budget for one {}: {}. A larger budget shows whether that is a "
        "hang.",
        seconds_text(measurement.budget_seconds), measurement.ran_whole ? "run" : "case",
        some_of(stopped, cases_named_in_a_note)));
  }
  if (was_traced && !has_trace && !measurement.order.empty()) {
    notes.push_back(
        fmt::format("No case of {} was traced. That needs a program that lists its cases or has "
                    "none, and that uses CUDA "
                    "where the CUDA Toolkit is, or a Kokkos with Kokkos_ENABLE_LIBDL.",
                    measured.test));
  }
  return notes;
}

std::string measuring_effect_text(const MeasuredTest& measured, const Advice* advice) {
  if (measured.build.empty())
    return fmt::format(
        "No forecast uses the times of {}; name the build that this folder resembles.",
        measured.test);
  if (advice == nullptr || !advice->unchanged)
    return fmt::format("{} has no forecast to correct in {}.", measured.test, measured.build);
  const auto is_estimated = [](const CaseEstimate& estimate) {
    return !estimate.hidden && estimate.basis != TimeBasis::measured;
  };
  if (advice->cases_from_folder == 0 && advice->model->unnamed_cases == 0 &&
      std::ranges::none_of(advice->model->cases, is_estimated))
    return fmt::format("{} has a time for every case of {}, so its forecast stays.", measured.build,
                       measured.test);
  auto text = fmt::format("In {}, {} is now forecast at {}", measured.build, measured.test,
                          forecast_text(*advice->unchanged));
  if (advice->before_measuring)
    text += "; without this measurement, at " + forecast_text(*advice->before_measuring);
  if (advice->cases_from_folder > 0) return text + ".";
  return text +
         ". To correct it, a case that the build never finished must pass here, and so must a slow "
         "one that it did finish.";
}

}  // namespace overrun
