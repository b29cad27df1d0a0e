#include "execute/measure.hpp"

#include "execute/case_timer.hpp"
#include "execute/fixtures.hpp"
#include "execute/machine.hpp"

#include <algorithm>
#include <chrono>
#include "execute/shared_cost.hpp"

namespace overrun {
namespace {

constexpr double budget_without_a_limit = 600;

class TestMeasurer {
 public:
  TestMeasurer(const BuildFolder& folder, const MeasureTarget& target,
               const MeasureOptions& options, const Observer& observer, TestMeasurement& result)
      : folder_(folder),
        test_(*target.test),
        target_(target),
        options_(options),
        observer_(observer),
        result_(result),
        runner_{options.launcher, observer.cancelled, [this] { show_progress(); }} {
    result.measured.test = test_.name;
    result.measured.folder = folder.path();
    result.measured.started = now();
    result.measured.mode = folder.mode();
    result.budget_seconds = options.budget_seconds.value_or(
        target.limit.value_or(test_.limit.value_or(budget_without_a_limit)));
  }

  void run() {
    if (options_.trace) {
      tracing_ =
          Tracing{TracerSetup(test_.command, test_.directory, folder_.cuda_compilers()),
                  options_.shared_folder, options_.keeps_timelines ? &result_.timelines : nullptr};
    }
    observer_.progress({"Starting " + test_.name});
    Fixtures fixtures(folder_.tests(), runner_);
    fixtures.prepare_for(test_);
    const TestProgram program(test_, runner_, target_.framework);
    result_.measured.program_stamp = program.stamp();
    if (program.framework() != nullptr) return time_each_case(program);
    time_as_a_whole(program);
  }

 private:
  using Steady = std::chrono::steady_clock;

  bool is_wanted(const std::string& name) const {
    return options_.case_glob.empty() || glob_matches(options_.case_glob, name);
  }

  void time_as_a_whole(const TestProgram& program) {
    observer_.progress({"Running " + test_.name, 0, 1});
    auto whole = CaseTimer(program, runner_, result_.budget_seconds, tracing_).time_whole(test_);
    // The output has shown whose cases a script runs, and the script may pass arguments on.
    if (whole.framework != nullptr && target_.framework == nullptr &&
        (!whole.is_complete || tracing_)) {
      const TestProgram behind_script(test_, runner_, whole.framework);
      if (behind_script.framework() != nullptr) return time_each_case(behind_script);
    }
    result_.ran_whole = true;
    result_.has_unreached_cases = !whole.is_complete && whole.framework != nullptr;
    for (auto& measured : whole.cases) {
      if (result_.measured.find(measured.name) != nullptr) continue;
      if (is_wanted(measured.name)) result_.order.push_back(measured.name);
      note_gpu(result_.measured.cases.emplace_back(std::move(measured)));
    }
  }

  void time_each_case(const TestProgram& program) {
    auto& cases = result_.measured.cases;
    Names wanted;
    for (const auto& name : program.cases()) {
      cases.push_back({name});
      if (is_wanted(name)) wanted.push_back(name);
    }
    const std::set<std::string> listed(program.cases().begin(), program.cases().end());
    for (const auto& [name, seconds] : target_.dashboard.finished) {
      if (!listed.contains(name)) result_.absent_cases.push_back(name);
    }
    CaseTimer timer(program, runner_, result_.budget_seconds, tracing_);
    for (queue_.emplace(wanted, target_.dashboard, program.startup_seconds());
         !queue_->is_empty();) {
      const auto name = queue_->next();
      case_started_ = Steady::now();
      shown_ = {};
      show_progress();
      auto measured = timer.time_case(name);
      note_gpu(measured);
      *std::ranges::find(cases, name, &MeasuredCase::name) = std::move(measured);
      result_.order.push_back(name);
      queue_->advance(seconds_in_case());
      observer_.stored();
    }
    queue_.reset();
    result_.shared_seconds = remove_shared_cost(cases, timer, observer_);
  }

  double seconds_in_case() const {
    return std::chrono::duration<double>(Steady::now() - case_started_).count();
  }

  void show_progress() {
    if (!queue_ || queue_->is_empty() || Steady::now() - shown_ < Seconds(1)) return;
    shown_ = Steady::now();
    observer_.progress({"Timing " + queue_->next(), queue_->done(), queue_->size(),
                        queue_->seconds_left(seconds_in_case())});
  }

  /// Behind a launcher, the GPU is not this machine's.
  void note_gpu(const MeasuredCase& measured) {
    const bool used_one = measured.breakdown && measured.breakdown->has_gpu_times;
    if (!used_one || !options_.launcher.empty() || std::exchange(has_asked_for_gpu_, true)) return;
    if (const auto gpus = local_gpus(); !gpus.empty()) result_.measured.gpu = gpus.front();
  }

  const BuildFolder& folder_;
  const ListedTest& test_;
  const MeasureTarget& target_;
  const MeasureOptions& options_;
  const Observer& observer_;
  TestMeasurement& result_;
  LocalRunner runner_;
  std::optional<Tracing> tracing_;
  std::optional<CaseQueue> queue_;
  Steady::time_point case_started_;
  Steady::time_point shown_;
  bool has_asked_for_gpu_ = false;
};

}  // namespace

void measure_test(const BuildFolder& folder, const MeasureTarget& target,
                  const MeasureOptions& options, const Observer& observer,
                  TestMeasurement& result) {
  TestMeasurer(folder, target, options, observer, result).run();
}

}  // namespace overrun
