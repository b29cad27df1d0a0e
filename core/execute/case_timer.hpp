#pragma once

#include "execute/test_program.hpp"
#include "execute/timeline.hpp"
#include "execute/tracer_setup.hpp"
#include "model/measured.hpp"

namespace overrun {

/// How to run cases under the tracer.
struct Tracing {
  TracerSetup setup;
  Path shared_folder;                          // that a launcher's nodes see too
  std::vector<Timeline>* timelines = nullptr;  // gets them, if it is set
};

/// Runs the cases of one program, each in a process of its own. It keeps references to its
/// arguments.
class CaseTimer {
 public:
  CaseTimer(const TestProgram& program, const LocalRunner& runner, double budget_seconds,
            const std::optional<Tracing>& tracing)
      : program_(program), runner_(runner), budget_seconds_(budget_seconds), tracing_(tracing) {}

  /// With tracing, a case that passes runs again without, for its true time.
  MeasuredCase time_case(const std::string& name);

  /// The times of these cases, which have passed alone, in one process and without the tracer.
  /// Empty unless all pass that way too.
  std::map<std::string, double> time_together(const std::vector<const MeasuredCase*>& cases) const;

  struct WholeRun {
    std::vector<MeasuredCase> cases;  // that its output names; else one without a name
    const TestFramework* framework = nullptr;
    bool is_complete = false;
  };
  /// For a program that lists no cases.
  WholeRun time_whole(const ListedTest& test);

 private:
  struct Outcome {
    LocalResult run;
    std::vector<Recording> recordings;
  };

  Outcome run(const ProgramCall& call, bool traced) const;
  MeasuredCase run_case(const std::string& name, bool traced);
  void note_trace(MeasuredCase& measured, const std::string& title, const Outcome& outcome) const;

  const TestProgram& program_;
  const LocalRunner& runner_;
  double budget_seconds_;
  const std::optional<Tracing>& tracing_;
  std::size_t last_call_ = 0;  // of a case's possible calls, the one that ran the case before
};

}  // namespace overrun
