#include "execute/replay.hpp"
#include <algorithm>
#include <cmath>
#include <set>
#include "base/process.hpp"
#include "execute/runner_records.hpp"

namespace overrun {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto update_interval = std::chrono::milliseconds(150);
constexpr int probe_stall_seconds = 60;

/// Every combination of the swept values.
std::vector<Names> sweep(const Names& sizes) {
  constexpr std::size_t most_points = 200;
  std::vector<Names> points{{}};
  std::set<std::string> keys{"offsets", "cache", "milliseconds"};  // `runner_arguments` sets these
  for (const auto& size : sizes) {
    const auto equals = size.find('=');
    Names values;
    if (equals != std::string::npos) values = split(size.substr(equals + 1), ",");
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

Names runner_arguments(const ReplayRequest& request, const Names& sizes) {
  Names words{request.kernel, "offsets=" + request.offsets,
              request.cold ? "cache=cold" : "cache=warm",
              fmt::format("milliseconds={:.0f}", std::ceil(request.budget_seconds * 1000))};
  // A launcher may start the runner in another folder.
  if (!request.matrix_file.empty())
    words.push_back("file=" + std::filesystem::absolute(request.matrix_file).string());
  words.insert(words.end(), sizes.begin(), sizes.end());
  return words;
}

/// One start of a runner.
struct RunnerCall {
  Runner runner;
  Names launcher;
  Names arguments;
  int stall_seconds = 0;
};

std::optional<runner_fault::Any> fault_of(const RunnerCall& call, const RunnerRecords& records,
                                          const ProcessEnd& end) {
  if (records.fault()) return records.fault();
  if (end.stopped) return runner_fault::Hung{call.stall_seconds, records.running()};
  if (!end.succeeded()) return runner_fault::Died{end, records.running()};
  if (!records.is_complete())
    return runner_fault::NoRecords{!call.launcher.empty(), end.last_lines};
  if (std::ranges::any_of(records.measurements(), &Measurement::is_running))
    return runner_fault::LostRecords{};
  return std::nullopt;
}

std::string phase_of(const RunnerRecords& records) {
  if (records.measurements().empty()) return "Setting up";
  std::size_t samples = 0;
  for (const auto& variant : records.measurements()) samples += variant.sample_seconds.size();
  if (samples == 0) return "Checking " + records.running();
  return "Taken " + counted(samples, "sample");
}

/// Feeds `records` with the runner's output, and calls `update` a few times a second.
std::optional<runner_fault::Any> run_runner(const RunnerCall& call, RunnerRecords& records,
                                            const Observer& observer,
                                            const std::function<void()>& update) {
  auto words = call.arguments;
  words.insert(words.begin(), call.runner.program.string());
  auto last_record = Clock::now();
  auto last_update = last_record;
  try {
    ProcessRequest process{launched(call.launcher, words)};
    // A tool from the user's profile would fence every kernel, and skew the times.
    process.environment = {{"KOKKOS_TOOLS_LIBS", std::nullopt},
                           {"KOKKOS_PROFILE_LIBRARY", std::nullopt}};
    process.line = [&](std::string_view line) {
      if (records.read(line)) last_record = Clock::now();
    };
    process.must_stop = [&] {
      if (Clock::now() - last_update > update_interval) {
        last_update = Clock::now();
        update();
      }
      // A job may wait in the scheduler's queue for any time.
      const bool queued = !call.launcher.empty() && records.info().backend.empty();
      return observer.cancelled() ||
             (!queued && Clock::now() - last_record > Seconds(call.stall_seconds));
    };
    const auto end = run_process(process);
    return fault_of(call, records, end);
  } catch (const Error& error) {
    return runner_fault::ErrorMessage{error.what()};
  }
}

}  // namespace

ReplayResult replay(const ReplayRequest& request, const Observer& observer,
                    const std::function<void(const std::vector<Measurement>&)>& update) {
  ReplayResult result;
  const auto points = sweep(request.sizes);
  std::size_t done = 0;
  for (const auto& sizes : points) {
    for (const auto& runner : request.runners) {
      const auto started = Clock::now();
      RunnerRecords records({.started = now(),
                             .subject = request.subject,
                             .runner = runner.name,
                             .kernel = request.kernel,
                             .cold = request.cold});
      const auto send_all_so_far = [&] {
        const std::chrono::duration<double> spent = Clock::now() - started;
        const auto calls = points.size() * request.runners.size();
        const double later = request.budget_seconds * static_cast<double>(calls - done - 1);
        observer.progress({phase_of(records), done, calls > 1 ? calls : 0,
                           later + std::max(request.budget_seconds - spent.count(), 0.0)});
        auto all = result.measurements;
        all.insert(all.end(), records.measurements().begin(), records.measurements().end());
        update(all);
      };
      const RunnerCall call{runner, request.launcher, runner_arguments(request, sizes),
                            request.stall_seconds};
      const auto fault = run_runner(call, records, observer, send_all_so_far);
      ++done;
      result.cancelled = observer.cancelled();
      if (result.cancelled) return result;
      if (fault) {
        result.failures.push_back({runner.name, *fault});
        continue;
      }
      for (const auto& measurement : records.measurements()) {
        result.measurements.push_back(measurement);
        if (measurement.failed_check)
          result.failures.push_back({runner.name, runner_fault::FailedCheck{measurement}});
      }
    }
  }
  return result;
}

ProbedRunner probe_runner(const Runner& runner, const Names& launcher, const Observer& observer) {
  RunnerRecords records({});
  const auto fault =
      run_runner({runner, launcher, {}, probe_stall_seconds}, records, observer, [] {});
  observer.throw_if_cancelled();
  if (fault) return {.runner = runner, .fault = fault};
  return {.runner = runner, .info = records.info()};
}

}  // namespace overrun
