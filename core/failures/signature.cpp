#include "failures/signature.hpp"
#include <array>
#include <optional>
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "failures/error_text.hpp"
#include "frameworks/frameworks.hpp"
#include "timing/parameters.hpp"

namespace overrun {
namespace {

using error_text::first_line;
using error_text::from_line_with;

/// A signature's text, and what it says of the error.
struct Description {
  std::string text;
  Symptoms symptoms;
};

/// Describes an error by the words that the test itself printed.
Description quote(std::string_view printed) {
  auto words = without_particulars(printed);
  const auto in_lower_case = lower(words);
  const Symptoms symptoms{.signal = contains(words, "(SIG"),
                          .bus_error = contains(words, "SIGBUS"),
                          .abort = contains(in_lower_case, "abort"),
                          .mpi_abort = contains(in_lower_case, "mpi_abort"),
                          .leak = contains(words, "leaked in"),
                          .launch_failure = contains(words, "LaunchFailure")};
  return {std::move(words), symptoms};
}

template <std::string (*pick_words)(std::string_view)>
Description quoted(std::string_view text) {
  return quote(pick_words(text));
}

Description describe_full_disk(std::string_view text) {
  if (contains(first_line(text), "quota")) return {"Disk quota exceeded", {.full_disk = true}};
  return {"No space left on device", {.full_disk = true}};
}

/// One text for the many ways in which shells, launchers and CTest spell a signal.
Description describe_signal(std::string_view text) {
  struct Signal {
    Pattern spellings;
    Description description;
  };
  static const std::array<Signal, 6> signals{
      {{Pattern(R"((?i)segmentation|segv|segfault|signal:? 11\b|code:? 139\b)"),
        {"Segmentation fault (SIGSEGV)", {.signal = true}}},
       {Pattern(R"((?i)abort|abrt|signal:? 6\b|code:? 134\b)"),
        {"Aborted (SIGABRT)", {.signal = true, .abort = true}}},
       {Pattern(R"((?i)floating.point|sigfpe|numerical|signal:? 8\b)"),
        {"Floating-point exception (SIGFPE)", {.signal = true}}},
       {Pattern(R"((?i)bus error|sigbus|signal:? 7\b)"),
        {"Bus error (SIGBUS)", {.signal = true, .bus_error = true}}},
       {Pattern(R"((?i)illegal|sigill|signal:? 4\b)"),
        {"Illegal instruction (SIGILL)", {.signal = true}}},
       {Pattern(R"((?i)killed|sigkill|signal:? 9\b|code:? 137\b)"),
        {"Killed (SIGKILL)", {.signal = true}}}}};
  const auto line = first_line(text);
  for (const auto& [spellings, description] : signals) {
    if (spellings.find(line)) return description;
  }
  return quote(line);
}

Signature signature_of(FailureKind kind, Description description, std::string line) {
  return {kind, std::move(description.text), std::move(line), description.symptoms};
}

struct Rule {
  Pattern pattern;
  FailureKind kind;
  Description (*describe)(std::string_view from_its_line) = quoted<first_line>;
  int lines = 1;  // that the error takes up in the output
};

/// Causes come before their consequences: a GPU error ends in an exception, that in a signal, and
/// that in an MPI abort.
const auto& rules() {
  using enum FailureKind;
  using namespace error_text;
  static const std::array all{
      Rule{Pattern("No space left on device|Disk quota exceeded"), infrastructure,
           describe_full_disk},
      Rule{Pattern("(?i)slurmstepd: error: .*(?:time limit|node failure|preemption)|sbatch: error|"
                   "srun: error: (?:Unable to|Node failure)|batch system (?:is )?(?:not|daemon)|"
                   "LSF is down|TERM_RUNLIMIT|Stale (?:NFS )?file handle|"
                   "bootstrap\\S* (?:step )?failed|failed to bootstrap|"
                   "Error (?:cloning|fetching) remote repo|fatal: unable to access|"
                   "Couldn't find any revision|Could not checkout|Maximum checkout retry|"
                   "Agent went offline|ChannelClosedException"),
           infrastructure},
      Rule{Pattern(R"((?:ERROR|WARNING): \w+Sanitizer|:\d+: runtime error: |========= Invalid )"),
           assertion, quoted<sanitizer_summary>},
      Rule{Pattern("----- Begin Fatal Exception"), exception, quoted<fatal_exception>},
      Rule{
          Pattern(
              R"(\b(?:cuda|hip)Error[A-Z]\w+|CUDA_ERROR_\w+|CU(?:BLAS|SPARSE)_STATUS_[A-RT-Z]\w+|illegal memory access|)"
              "unspecified launch failure|too many resources requested|device-side assert "
              "triggered|"
              "Memory access fault by GPU|(?:CUDA|HIP) error:"),
          gpu, quoted<gpu_error>},
      Rule{Pattern("Throw test that evaluated to true"), exception, quoted<teuchos_throw>},
      Rule{Pattern(R"(C\+\+ exception with description)"), exception, quoted<thrown_in_gtest>},
      Rule{Pattern(R"((?m)^[^\n]+(?::\d+: Failure$|\(\d+\): error: )|^unknown file: Failure$)"),
           assertion, quoted<gtest_assertion>},
      Rule{Pattern("terminate called "), exception, quoted<uncaught_exception>, 2},
      Rule{
          Pattern(
              R"(Kokkos::abort|Kokkos(?:::\S+)? ERROR|View bounds error|Kokkos failed to allocate)"),
          exception, quoted<kokkos_error>},
      Rule{Pattern(R"(Assertion .* failed|: (?:FAILED|failed) ==> |\bAssertionError\b)"), assertion,
           quoted<with_file_name>},
      Rule{Pattern("error while loading shared libraries"), exception, quoted<missing_library>},
      Rule{Pattern("xpmem_attach|process_vm_readv"), crash},
      Rule{Pattern(R"(Fatal error in P?MPI_|An error occurred in MPI_)"), crash},
      Rule{
          Pattern(
              R"(Segmentation (?:fault|violation)|\bSIG(?:SEGV|ABRT|FPE|BUS|ILL|KILL)\b|on signal \d+|Signal: \w|)"
              R"(Floating point exception|Bus error|Illegal instruction|Aborted \(core|(?i:exit code:? 13[479]\b))"),
          crash, describe_signal},
      Rule{Pattern("MPI_ABORT was invoked|called MPI_Abort"), crash},
  };
  return all;
}

/// Whether the text ends inside a gtest assertion, whose values may quote any error.
bool is_in_assertion(std::string_view before) {
  const auto reach = std::min(before.size(), parameters::failures::assertion_reach);
  const auto near = before.substr(before.size() - reach);
  const auto start = near.rfind(": Failure\n");
  return start != std::string_view::npos && !near.substr(0, start).ends_with("unknown file") &&
         !contains(near.substr(start), "\n\n");
}

std::optional<Signature> by_rule(std::string_view text, bool timed_out) {
  for (const auto& rule : rules()) {
    // What is printed while a test is being killed is no cause.
    if (timed_out && rule.kind != FailureKind::infrastructure && rule.kind != FailureKind::gpu)
      continue;
    const auto found = from_line_with(text, rule.pattern);
    if (!found || (rule.kind == FailureKind::infrastructure &&
                   is_in_assertion(text.substr(0, text.size() - found->size()))))
      continue;
    return signature_of(rule.kind, rule.describe(*found),
                        error_text::first_lines(*found, rule.lines));
  }
  return std::nullopt;
}

std::optional<Signature> by_failed_check(std::string_view text) {
  const auto found = find_failure(text);
  if (!found) return std::nullopt;
  const auto message = first_line(found->message);
  if (found->is_exception) return signature_of(FailureKind::exception, quote(message), message);
  const auto file = found->file.substr(found->file.find_last_of("/\\") + 1);
  return signature_of(FailureKind::assertion, quote(file + ": " + message), message);
}

/// The first line that reads like an error, for outputs that no rule explains.
std::optional<Signature> by_complaint(std::string_view text, FailureKind kind) {
  static const Pattern complaint(
      R"((?m)^\W*(?i:(?:fatal )?error|fatal)\b|^\w+(?:Error|Exception): |^\[  FAILED  \] \S+\.)");
  const auto found = from_line_with(text, complaint);
  if (!found) return std::nullopt;
  const auto line = first_line(*found);
  return signature_of(kind, quote(line), line);
}

}  // namespace

bool Signature::is_specific() const {
  return kind != FailureKind::unknown && kind != FailureKind::timeout;
}

bool Signature::is_generic() const {
  return kind == FailureKind::gpu || kind == FailureKind::not_run || symptoms.signal ||
         symptoms.mpi_abort || symptoms.leak;
}

bool Signature::can_follow_full_disk() const {
  return is_generic() && (symptoms.launch_failure || symptoms.bus_error || symptoms.abort);
}

std::optional<Signature> not_run_signature(std::string_view detail) {
  static const Pattern broken(
      "(?i)Unable to find|Required Files? Missing|BAD_COMMAND|Failed to (?:start|change "
      "working)|Fixture dependency failed|^Not Run$");
  if (!broken.find(detail)) return std::nullopt;
  auto description = quote(detail);
  description.text.insert(0, "Not run: ");
  return signature_of(FailureKind::not_run, description, "");
}

Signature failure_signature(std::string_view output, std::string_view detail, bool timed_out) {
  static const Pattern crashed("(?i)segfault|abort|illegal|numerical|bus error|killed");
  const auto part = failing_case_output(output);
  if (const auto found = by_rule(part, timed_out)) {
    // A program that aborts has usually said why.
    if (found->kind == FailureKind::crash && found->symptoms.abort)
      return by_complaint(part, FailureKind::crash).value_or(*found);
    return *found;
  }
  if (timed_out) return {FailureKind::timeout, "Timeout"};
  if (const auto found = by_failed_check(part)) return *found;
  if (const auto found = by_rule(detail, false)) return *found;
  if (crashed.find(detail) && detail.size() < parameters::failures::longest_verdict)
    return signature_of(FailureKind::crash, describe_signal(detail), std::string(detail));
  // Only a guess, so it does not group tests.
  if (const auto found = by_complaint(part, FailureKind::unknown)) return *found;
  if (trim(output).empty()) return {FailureKind::unknown, "Failed, with no output at hand"};
  return {FailureKind::unknown, "Failed, with no known error in the output"};
}

Signature broken_job_signature(const SubmissionHeader& job) {
  if (job.state == BuildState::job_timeout)
    return {FailureKind::infrastructure, "The job reached its time limit", job.note};
  return failure_signature(job.note, "", false);
}

std::string without_particulars(std::string_view line) {
  struct Rewrite {
    Pattern pattern;
    const char* replacement;
  };
  static const std::array<Rewrite, 10> edits{
      {{Pattern(R"(^(?:\s*(?:\[[\w.:,-]*\d\]:?|==\d+==|p=\d+:|\d+:\s|[\w.-]+:\d+:\d+\s))+)"), ""},
       {Pattern(R"(\w+://\S+)"), "<url>"},
       {Pattern(R"((^|[\s"'(\[=:])(?:[A-Za-z]:|[\w.~+-]*)(?:[/\\][\w.@+=-]+){2,}/?)"),
        R"(\1<path>)"},
       {Pattern(R"((^|[\s"'(\[=:])\.{0,2}/[\w.@+-]+)"), R"(\1<path>)"},
       {Pattern(R"(\b0[xX][0-9a-fA-F]+\b|\b[0-9a-f]{12,}\b)"), "<address>"},
       {Pattern(R"((?i)\b((?:on|from|at) (?:node|host)|host(?:name)?:|node:) [\w.-]+)"),
        R"(\1 <host>)"},
       {Pattern(R"(\b(ON|on) [a-z][\w.-]*\d[\w.-]*)"), R"(\1 <host>)"},
       {Pattern(R"(\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d)?)"), "N"},
       {Pattern(R"(-?\b\d+(?:\.\d+)*(?:[eE][-+]?\d+)?)"), "N"},
       {Pattern(R"(\s+)"), " "}}};
  auto text = one_line(line);
  for (const auto& [pattern, replacement] : edits) RE2::GlobalReplace(&text, pattern, replacement);
  return shortened(trim(text), parameters::failures::longest_signature);
}

std::string gpu_named_in(std::string_view text) {
  static const Pattern model(
      R"((?:NVIDIA|Tesla|Quadro|Instinct|GeForce)[ _-](?:Tesla )?((?:[RG]TX ?A?|GH|GB|MI|[ABHKLMPTV])\d{1,4}[SX]?)\b)");
  std::string found;
  model.find(text, &found);
  return found;
}

}  // namespace overrun
