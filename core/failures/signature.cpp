#include "failures/signature.hpp"
#include <array>
#include <optional>
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "frameworks/frameworks.hpp"

namespace overrun {
namespace {

constexpr std::size_t longest_line = 2000;
constexpr std::size_t longest_signature = 240;

struct Rewrite {
  Pattern pattern;
  const char* text;
};

/// The text from the start of the first line that holds a match.
std::optional<std::string_view> from_line_with(std::string_view text, const Pattern& pattern) {
  re2::StringPiece match;
  if (!pattern.Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, &match, 1))
    return std::nullopt;
  const auto at = static_cast<std::size_t>(match.data() - text.data());
  const auto start = text.substr(0, at).rfind('\n') + 1;
  return text.substr(at - start > longest_line / 2 ? at : start);
}

/// The first lines that are not blank, as one. It stops at the next marker of a test framework.
std::string first_lines(std::string_view text, int count) {
  Names lines;
  while (!text.empty() && std::ssize(lines) < count) {
    const auto line = trim(take_line(text));
    if (line.starts_with("[  ") || line.starts_with("[ RUN") || line.starts_with("----- End")) {
      if (!lines.empty()) break;
    }
    if (!line.empty()) lines.push_back(shortened(line, longest_line));
  }
  return join(lines, " ");
}

std::string first_line(std::string_view text) {
  return first_lines(text, 1);
}

/// The name alone: CUDA reports an error at whichever call comes next.
std::string gpu_error(std::string_view text) {
  static const Pattern name(
      R"(\b((?:cuda|hip)Error[A-Z]\w+|CU(?:DA|BLAS|SPARSE)_(?:ERROR|STATUS)_\w+))");
  static const std::array<std::pair<const char*, const char*>, 4> spelt_out{
      {{"illegal memory access", "cudaErrorIllegalAddress"},
       {"unspecified launch failure", "cudaErrorLaunchFailure"},
       {"too many resources requested", "cudaErrorLaunchOutOfResources"},
       {"device-side assert triggered", "cudaErrorAssert"}}};
  auto line = first_line(text);
  if (std::string found; name.find(line, &found)) return found;
  for (const auto& [words, error] : spelt_out) {
    if (contains(line, words))
      return contains(lower(line), "hip") ? replace_all(error, "cuda", "hip") : error;
  }
  return line;
}

std::string fatal_exception(std::string_view text) {
  static const Pattern category("An exception of category '([^']*)'");
  static const Pattern module(
      R"((?:Calling method for|Constructing) module:? (?:class=)?([\w:@]+))");
  static const Pattern gpu(R"((?:cuda|hip)Error[A-Z]\w+)");
  constexpr std::string_view heading = "Exception Message:";
  const auto block = text.substr(0, std::min<std::size_t>(text.find("----- End Fatal"), 20'000));
  std::string kind;
  std::string where;
  category.find(block, &kind);
  module.find(block, &where);
  const auto at = block.find(heading);
  const auto message = at == std::string_view::npos ? "" : block.substr(at + heading.size());
  const auto error = from_line_with(message, gpu);
  return "Fatal exception " + kind + (where.empty() ? "" : " in " + where) + ": " +
         (error ? gpu_error(*error) : first_lines(message, 2));
}

std::string sanitizer_summary(std::string_view text) {
  static const Pattern summary(R"((?m)^SUMMARY: \w+Sanitizer)");
  return first_line(from_line_with(text, summary).value_or(text));
}

std::string thrown_in_gtest(std::string_view text) {
  static const Pattern description(R"re((?s)description "(.*?)(?:" thrown|$))re");
  auto what = first_lines(text, 2);
  description.find(std::string(what), &what);
  return what.substr(0, what.find(" Traceback functionality"));
}

std::string uncaught(std::string_view text) {
  static const Pattern what(R"(what\(\):\s*(.*))");
  auto lines = first_lines(text, 2);
  return what.find(std::string(lines), &lines) ? lines : first_line(text);
}

/// The file tells two alike conditions apart. The values differ from run to run.
std::string gtest_assertion(std::string_view text) {
  static const Pattern place(R"(([^/\\\s]+?)(?::\d+: Failure|\(\d+\): error:)(.*))");
  static const Pattern value(R"(^(?:Which is|Actual):|evaluates to)");
  std::string file;
  std::string words;
  place.find(first_line(take_line(text)), &file, &words);
  for (int count = 0; count < 4 && !text.empty(); ++count) {
    const auto line = trim(take_line(text));
    if (line.empty() || line.starts_with('[') || line.ends_with(": Failure")) break;
    if (!value.find(line)) words += " " + shortened(line, longest_line);
  }
  return file + ":" + words;
}

std::string teuchos_throw(std::string_view text) {
  const auto lines = first_lines(text, 2);
  return lines.substr(0, lines.find("\" thrown in "));
}

/// Keeps the file's name, which tells two alike conditions apart.
std::string with_file_name(std::string_view text) {
  static const Pattern folders(R"([^\s"'(]*/([^/\s]+:\d))");
  auto line = first_line(text);
  RE2::GlobalReplace(&line, folders, R"(\1)");
  return line;
}

std::string kokkos_error(std::string_view text) {
  static const Pattern amount(R"(\d[\d.]* ?(?:[KMGT]i?B?|B)\b)");
  auto line = first_lines(text, first_line(text).ends_with(':') ? 2 : 1);
  RE2::GlobalReplace(&line, amount, "N");
  return line;
}

/// One text for the many ways in which shells, launchers and CTest spell a signal.
std::string signal_name(std::string_view text) {
  static const std::array<Rewrite, 6> signals{
      {{Pattern(R"((?i)segmentation|segv|segfault|signal:? 11\b|code:? 139\b)"),
        "Segmentation fault (SIGSEGV)"},
       {Pattern(R"((?i)abort|abrt|signal:? 6\b|code:? 134\b)"), "Aborted (SIGABRT)"},
       {Pattern(R"((?i)floating.point|sigfpe|numerical|signal:? 8\b)"),
        "Floating-point exception (SIGFPE)"},
       {Pattern(R"((?i)bus error|sigbus|signal:? 7\b)"), "Bus error (SIGBUS)"},
       {Pattern(R"((?i)illegal|sigill|signal:? 4\b)"), "Illegal instruction (SIGILL)"},
       {Pattern(R"((?i)killed|sigkill|signal:? 9\b|code:? 137\b)"), "Killed (SIGKILL)"}}};
  auto line = first_line(text);
  for (const auto& [pattern, name] : signals) {
    if (pattern.find(line)) return name;
  }
  return line;
}

struct Rule {
  Pattern pattern;
  FailureKind kind;
  std::string (*describe)(std::string_view from_its_line) = first_line;
};

/// Causes come before their consequences: a GPU error ends in an exception, that in a signal, and
/// that in an MPI abort.
const auto& rules() {
  using enum FailureKind;
  static const std::array all{
      Rule{Pattern("No space left on device|Disk quota exceeded"), infrastructure,
           [](std::string_view text) -> std::string {
             return contains(first_line(text), "quota") ? "Disk quota exceeded"
                                                        : "No space left on device";
           }},
      Rule{Pattern("(?i)slurmstepd: error: .*(?:time limit|node failure|preemption)|sbatch: error|"
                   "srun: error: (?:Unable to|Node failure)|batch system (?:is "
                   ")?(?:not|daemon)|LSF is down|TERM_RUNLIMIT|"
                   "Stale (?:NFS )?file handle|bootstrap\\S* (?:step )?failed|failed to bootstrap|"
                   "Error (?:cloning|fetching) remote repo|fatal: unable to access|Couldn't find "
                   "any revision|"
                   "Could not checkout|Maximum checkout retry|Agent went "
                   "offline|ChannelClosedException"),
           infrastructure},
      Rule{Pattern(R"((?:ERROR|WARNING): \w+Sanitizer|:\d+: runtime error: |========= Invalid )"),
           assertion, sanitizer_summary},
      Rule{Pattern("----- Begin Fatal Exception"), exception, fatal_exception},
      Rule{
          Pattern(
              R"(\b(?:cuda|hip)Error[A-Z]\w+|CUDA_ERROR_\w+|CU(?:BLAS|SPARSE)_STATUS_[A-RT-Z]\w+|illegal memory access|)"
              "unspecified launch failure|too many resources requested|device-side assert "
              "triggered|"
              "Memory access fault by GPU|(?:CUDA|HIP) error:"),
          gpu, gpu_error},
      Rule{Pattern("Throw test that evaluated to true"), exception, teuchos_throw},
      Rule{Pattern(R"(C\+\+ exception with description)"), exception, thrown_in_gtest},
      Rule{Pattern(R"((?m)^[^\n]+(?::\d+: Failure$|\(\d+\): error: )|^unknown file: Failure$)"),
           assertion, gtest_assertion},

      Rule{Pattern("terminate called "), exception, uncaught},
      Rule{
          Pattern(
              R"(Kokkos::abort|Kokkos(?:::\S+)? ERROR|View bounds error|Kokkos failed to allocate)"),
          exception, kokkos_error},
      Rule{Pattern(R"(Assertion .* failed|: (?:FAILED|failed) ==> |\bAssertionError\b)"), assertion,
           with_file_name},
      Rule{Pattern("error while loading shared libraries"), exception,
           [](std::string_view text) { return first_line(text.substr(text.find("error while"))); }},
      Rule{Pattern("xpmem_attach|process_vm_readv"), crash},
      Rule{Pattern(R"(Fatal error in P?MPI_|An error occurred in MPI_)"), crash},
      Rule{
          Pattern(
              R"(Segmentation (?:fault|violation)|\bSIG(?:SEGV|ABRT|FPE|BUS|ILL|KILL)\b|on signal \d+|Signal: \w|)"
              R"(Floating point exception|Bus error|Illegal instruction|Aborted \(core|(?i:exit code:? 13[479]\b))"),
          crash, signal_name},
      Rule{Pattern("MPI_ABORT was invoked|called MPI_Abort"), crash},
  };
  return all;
}

/// Whether the text ends inside a gtest assertion, whose values may quote any error.
bool is_in_assertion(std::string_view before) {
  const auto near = before.substr(before.size() - std::min<std::size_t>(before.size(), 500));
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
    return Signature{rule.kind, without_particulars(rule.describe(*found)),
                     first_lines(*found, rule.describe == uncaught ? 2 : 1)};
  }
  return std::nullopt;
}

}  // namespace

bool Signature::is_full_disk() const {
  return kind == FailureKind::infrastructure &&
         (text.starts_with("No space") || text.starts_with("Disk quota"));
}

bool Signature::is_generic() const {
  return kind == FailureKind::gpu || kind == FailureKind::not_run || contains(text, "(SIG") ||
         contains(lower(text), "mpi_abort") || contains(text, "leaked in");
}

bool Signature::can_follow_full_disk() const {
  return is_generic() && (contains(text, "LaunchFailure") || contains(text, "SIGBUS") ||
                          contains(lower(text), "abort"));
}

std::optional<Signature> not_run_signature(std::string_view detail) {
  static const Pattern broken(
      "(?i)Unable to find|Required Files? Missing|BAD_COMMAND|Failed to (?:start|change "
      "working)|Fixture dependency failed");
  if (!broken.find(detail)) return std::nullopt;
  return Signature{FailureKind::not_run, "Not run: " + without_particulars(detail)};
}

Signature failure_signature(std::string_view output, std::string_view detail, bool timed_out) {
  static const Pattern crashed("(?i)segfault|abort|illegal|numerical|bus error|killed");
  static const Pattern complaint(
      R"((?m)^\W*(?i:(?:fatal )?error|fatal)\b|^\w+(?:Error|Exception): |^\[  FAILED  \] \S+\.)");
  const auto part = failing_case_output(output);
  if (auto found = by_rule(part, timed_out)) {
    // A program that aborts has usually said why.
    const auto why = contains(lower(found->text), "abort") && found->kind == FailureKind::crash
                         ? from_line_with(part, complaint)
                         : std::nullopt;
    return why ? Signature{found->kind, without_particulars(first_line(*why)), first_line(*why)}
               : *found;
  }
  if (timed_out) return {FailureKind::timeout, "Timeout"};
  if (auto found = by_rule(detail, false)) return *found;
  if (crashed.find(detail) && detail.size() < 40)
    return {FailureKind::crash, signal_name(detail), std::string(detail)};
  // Only a guess, so it does not group tests.
  if (const auto line = from_line_with(part, complaint))
    return {FailureKind::unknown, without_particulars(first_line(*line)), first_line(*line)};
  return {FailureKind::unknown, trim(output).empty() ? "Failed, with no output at hand"
                                                     : "Failed, with no known error in the output"};
}

std::string without_particulars(std::string_view line) {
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
  return shortened(trim(text), longest_signature);
}

std::string gpu_named_in(std::string_view text) {
  static const Pattern model(
      R"((?:NVIDIA|Tesla|Quadro|Instinct|GeForce)[ _-](?:Tesla )?((?:[RG]TX ?A?|GH|GB|MI|[ABHKLMPTV])\d{1,4}[SX]?)\b)");
  std::string found;
  model.find(text, &found);
  return found;
}

}  // namespace overrun
