#include "execute/replay.hpp"
#include <algorithm>
#include <cmath>
#include <set>
#include "base/process.hpp"
#include "execute/runner_records.hpp"

namespace overrun {
namespace {

using Clock = std::chrono::steady_clock;

/// Every combination of the swept values.
std::vector<Names> sweep(const Names& sizes) {
  constexpr std::size_t most_points = 200;
  std::vector<Names> points{{}};
  std::set<std::string> keys{"offsets", "cache", "milliseconds"};
  for (const auto& size : sizes) {
    const auto equals = size.find('=');
    const auto values = equals == std::string::npos ? Names{} : split(size.substr(equals + 1), ",");
    if (values.empty() || !is_letter(size[0]))
      throw UsageError("a size needs the form key=value, or key=a,b,c to sweep, not '{}'", size);
    if (const auto key = size.substr(0, equals); !keys.insert(key).second)
      throw UsageError("'{}' is given twice, or is no size", key);
    if (points.size() * values.size() > most_points)
      throw UsageError("a sweep has at most {} points", most_points);
    std::vector<Names> longer;
    for (const auto& point : points) {
      for (const auto& value : values)
        longer.emplace_back(point).push_back(size.substr(0, equals + 1) + value);
    }
    points = std::move(longer);
  }
  return points;
}

/// Returns what went wrong, if anything did.
std::string run_runner(const Runner& runner, const Names& launcher, Names words, int stall_seconds,
                       RunnerRecords& records, const Observer& observer,
                       const std::function<void()>& tick) {
  words.insert(words.begin(), runner.program.string());
  auto heard = Clock::now();
  auto ticked = heard;
  ProcessEnd end;
  try {
    // A tool from the user's profile would fence every kernel, and skew the times.
    end = run_process({launched(launcher, words),
                       {{"KOKKOS_TOOLS_LIBS", ""}, {"KOKKOS_PROFILE_LIBRARY", ""}},
                       [&](std::string_view line) {
                         if (records.read(line)) heard = Clock::now();
                       },
                       [&] {
                         if (Clock::now() - ticked > std::chrono::milliseconds(150)) {
                           ticked = Clock::now();
                           tick();
                         }
                         // A job may wait in the scheduler's queue for any time.
                         const bool queued = !launcher.empty() && records.info().backend.empty();
                         return observer.cancelled() ||
                                (!queued && Clock::now() - heard > Seconds(stall_seconds));
                       }});
  } catch (const Error& error) {
    return error.what();
  }
  if (!records.error().empty()) return records.error();
  if (records.is_complete() && end.succeeded())
    return std::ranges::any_of(records.measurements(), &Measurement::is_running)
               ? "some of its records were lost"
               : "";
  const auto where = records.running().empty() ? "" : " in " + records.running();
  if (end.stopped)
    return fmt::format("it was silent for {} s{}, and was stopped as hung", stall_seconds, where);
  const auto output = end.last_lines.empty() ? "" : ": " + end.last_lines;
  if (end.succeeded())
    return (launcher.empty() ? "it is no Overrun runner"
                             : "no records came back; the launcher must wait for the job and pass "
                               "its output on") +
           output;
  return "it " + end.text() + where + output;
}

}  // namespace

ReplayReport replay(const ReplayRequest& request, const Observer& observer,
                    const std::function<void(const std::vector<Measurement>&)>& update) {
  ReplayReport report;
  const auto points = sweep(request.sizes);
  std::size_t done = 0;
  for (const auto& point : points) {
    Names words{request.kernel, "offsets=" + request.offsets,
                request.cold ? "cache=cold" : "cache=warm",
                fmt::format("milliseconds={:.0f}", std::ceil(request.budget_seconds * 1000))};
    if (!request.matrix_file.empty()) words.push_back("file=" + request.matrix_file);
    words.insert(words.end(), point.begin(), point.end());
    for (const auto& runner : request.runners) {
      observer.progress({"Replaying", done++, points.size() * request.runners.size()});
      RunnerRecords records({.started = now(),
                             .subject = request.subject,
                             .runner = runner.name,
                             .kernel = request.kernel,
                             .cold = request.cold});
      const auto failure = run_runner(
          runner, request.launcher, words, request.stall_seconds, records, observer, [&] {
            auto all = report.measurements;
            all.insert(all.end(), records.measurements().begin(), records.measurements().end());
            update(all);
          });
      if ((report.cancelled = observer.cancelled())) return report;
      if (!failure.empty()) {
        report.failures.push_back(fmt::format("runner {}: {}", runner.name, failure));
        continue;
      }
      for (const auto& result : records.measurements()) {
        report.measurements.push_back(result);
        if (result.failed_check)
          report.failures.push_back(fmt::format("runner {}: {} {} {} {}", runner.name,
                                                result.kernel, result.variant, result.offset,
                                                result.note));
      }
    }
  }
  return report;
}

RunnerInfo ask_runner(const Runner& runner, const Names& launcher, const Observer& observer) {
  RunnerRecords records({});
  const auto failure = run_runner(runner, launcher, {}, 60, records, observer, [] {});
  observer.throw_if_cancelled();
  if (!failure.empty()) throw Error("runner {}: {}", runner.name, failure);
  return records.info();
}

}  // namespace overrun
