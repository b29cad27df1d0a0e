#include "execute/case_timer.hpp"

#include "base/input_limits.hpp"
#include "execute/breakdown.hpp"
#include "execute/verdict.hpp"
#include "frameworks/frameworks.hpp"

#include <algorithm>

namespace overrun {
namespace {

/// Two runs of a quicker case differ more by chance than by the tracer.
constexpr double least_seconds_for_overhead = 0.2;

LocalStatus local_status(CaseStatus status, const LocalResult& run) {
  switch (status) {
    case CaseStatus::passed: return LocalStatus::passed;
    case CaseStatus::skipped: return LocalStatus::skipped;
    case CaseStatus::failed: return LocalStatus::failed;
    case CaseStatus::interrupted: break;
  }
  return run.is_out_of_time ? LocalStatus::timeout : LocalStatus::crashed;
}

std::string how_it_ended(const LocalResult& run) {
  return shortened(fmt::format("the program {}: {}", run.end.text(), run.end.last_lines),
                   input_limits::quoted_message_bytes);
}

MeasuredCase cut_short(const std::string& name, const LocalResult& run, double seconds_before) {
  MeasuredCase cut{name, local_status(CaseStatus::interrupted, run),
                   std::max(run.seconds - seconds_before, 0.0)};
  if (cut.status == LocalStatus::crashed) cut.detail = how_it_ended(run);
  return cut;
}

MeasuredCase judge(const CaseResult& logged, const LocalResult& run, double startup_seconds) {
  // Some frameworks catch the signal that stops them, and report a failure.
  if (logged.status == CaseStatus::interrupted ||
      (logged.status == CaseStatus::failed && (run.is_out_of_time || run.end.signal != 0)))
    return cut_short(logged.name, run, startup_seconds);
  MeasuredCase measured{logged.name, local_status(logged.status, run), logged.seconds};
  if (logged.status == CaseStatus::failed) {
    if (const auto failure = find_failure(run.output))
      measured.detail = shortened(one_line(failure->message), input_limits::quoted_message_bytes);
  } else if (logged.status == CaseStatus::passed && !run.end.succeeded()) {
    measured.status = run.is_out_of_time ? LocalStatus::timeout : LocalStatus::failed;
    measured.detail = "the case passed, but " + how_it_ended(run);
  }
  return measured;
}

void take_time_without_tracer(MeasuredCase& traced, MeasuredCase plain) {
  plain.breakdown = std::move(traced.breakdown);
  if (plain.status == LocalStatus::passed && plain.seconds >= least_seconds_for_overhead)
    plain.breakdown->overhead = traced.seconds.value_or(0) / *plain.seconds - 1;
  traced = std::move(plain);
}

MeasuredCase judge_whole(const ListedTest& test, const LocalResult& run) {
  if (run.is_out_of_time || run.end.signal != 0) return cut_short("", run, 0);
  const auto verdict = ctest_verdict(test, run);
  if (verdict == Status::failed) return {"", LocalStatus::failed, run.seconds, how_it_ended(run)};
  return {"", verdict == Status::passed ? LocalStatus::passed : LocalStatus::skipped, run.seconds};
}

}  // namespace

CaseTimer::Outcome CaseTimer::run(const ProgramCall& call, bool traced) const {
  auto command = program_.command(call);
  const double budget = budget_seconds_ + program_.startup_seconds();
  if (!traced) return {runner_.run(command, budget)};
  const TemporaryFolder folder(tracing_->shared_folder);
  tracing_->setup.add_to(command.environment, folder.path());
  Outcome outcome{runner_.run(command, budget)};
  outcome.recordings = Recording::read_all(folder.path(), outcome.run.ended);
  return outcome;
}

void CaseTimer::note_trace(MeasuredCase& measured, const std::string& title,
                           const Outcome& outcome) const {
  if (outcome.recordings.empty() || measured.status == LocalStatus::skipped) return;
  measured.breakdown = break_down(outcome.recordings, measured.seconds.value_or(0));
  if (tracing_->timelines != nullptr)
    std::ranges::move(timelines_of(outcome.recordings, title),
                      std::back_inserter(*tracing_->timelines));
}

MeasuredCase CaseTimer::run_case(const std::string& name, bool traced) {
  const auto& framework = *program_.framework();
  const auto calls = framework.calls_for(name, program_.own_call());

  MeasuredCase measured{.name = name,
                        .status = LocalStatus::skipped,
                        .detail = "the program lists it, but did not run it"};
  for (std::size_t tried = 0; tried < calls.size(); ++tried) {
    const auto index = (last_call_ + tried) % calls.size();
    const auto outcome = run(calls[index], traced);
    const auto log = read_case_log(outcome.run.output);
    auto results = program_.results_in(log);
    if (!results.contains(name) && outcome.run.end.succeeded()) continue;
    last_call_ = index;
    measured =
        judge(results.try_emplace(name, CaseResult{name, CaseStatus::interrupted}).first->second,
              outcome.run, program_.startup_seconds());
    measured.outside_seconds =
        std::max(outcome.run.seconds - program_.startup_seconds() - log.finished_seconds(), 0.0);
    note_trace(measured, name, outcome);
    break;
  }
  return measured;
}

MeasuredCase CaseTimer::time_case(const std::string& name) {
  auto measured = run_case(name, tracing_.has_value());
  if (measured.breakdown && measured.status == LocalStatus::passed)
    take_time_without_tracer(measured, run_case(name, false));
  return measured;
}

std::map<std::string, double> CaseTimer::time_together(
    const std::vector<const MeasuredCase*>& cases) const {
  constexpr std::size_t longest_argument = 100'000;  // Linux takes 128 KiB
  Names names;
  double alone = 0;
  for (const auto* measured : cases) {
    names.push_back(measured->name);
    alone += measured->seconds.value_or(0) + measured->outside_seconds;
  }
  const auto call = program_.framework()->call_for_cases(names, program_.own_call());
  if (!call || call->command().size() > longest_argument) return {};
  const auto together =
      runner_.run(program_.command(*call), alone + budget_seconds_ + program_.startup_seconds());
  auto results = program_.results_in(read_case_log(together.output));
  std::map<std::string, double> seconds;
  for (const auto& name : names) {
    if (results[name].status != CaseStatus::passed || !results[name].seconds) return {};
    seconds[name] = *results[name].seconds;
  }
  return seconds;
}

CaseTimer::WholeRun CaseTimer::time_whole(const ListedTest& test) {
  const auto& call = program_.own_call();
  const auto outcome = run(call, tracing_.has_value());
  const auto log = read_case_log(outcome.run.output);
  WholeRun whole{.framework = framework_with(log.framework),
                 .is_complete = !outcome.run.is_out_of_time && log.interrupted() == nullptr};
  for (const auto& logged : log.cases) {
    if (logged.status == CaseStatus::interrupted) {
      whole.cases.push_back(cut_short(logged.name, outcome.run, log.finished_seconds()));
    } else {
      whole.cases.push_back(
          {logged.name, local_status(logged.status, outcome.run), logged.seconds});
    }
  }
  if (!whole.cases.empty()) return whole;
  auto& only = whole.cases.emplace_back(judge_whole(test, outcome.run));
  note_trace(only, test.name, outcome);
  if (only.breakdown && only.status == LocalStatus::passed)
    take_time_without_tracer(only, judge_whole(test, run(call, false).run));
  return whole;
}

}  // namespace overrun
