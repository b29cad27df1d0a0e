#include "execute/local_run.hpp"

#include "execute/trace.hpp"

namespace overrun {
namespace {

constexpr std::string_view start_mark = "overrun: the job has started";

/// A launcher may start its job later, in another folder and with other variables.
Names behind_launcher(const Names& launcher, const LocalCommand& command) {
  Names words{"sh", "-c", fmt::format(R"(cd "$1" && shift && echo '{}' && exec "$@")", start_mark),
              "sh", command.directory};
  words.insert(words.end(), command.words.begin(), command.words.end());
  return launched(launcher, with_environment(command.environment, words));
}

}  // namespace

LocalResult LocalRunner::run(const LocalCommand& command, double budget_seconds,
                             const Descendants* survivors) const {
  using Steady = std::chrono::steady_clock;
  if (cancelled()) throw Cancelled();
  ProcessRequest request{.leaves_children = survivors != nullptr};
  std::optional<Steady::time_point> started;
  if (launcher.empty()) {
    if (!std::filesystem::is_directory(command.directory))
      throw Error("the test's working directory {} does not exist", command.directory.string());
    request.words = command.words;
    request.environment = command.environment;
    request.directory = command.directory;
    started = Steady::now();
  } else {
    request.words = behind_launcher(launcher, command);
  }
  const Descendants descendants;
  (survivors != nullptr ? *survivors : descendants).adopt(request);

  LocalResult result;
  const auto note_time = [&] {
    if (started) result.seconds = std::chrono::duration<double>(Steady::now() - *started).count();
    result.ended = std::chrono::system_clock::now();
  };
  request.line = [&](std::string_view line) {
    if (!contains(line, start_mark)) return keep_output_line(result.output, line);
    if (!started) started = Steady::now();
  };
  request.must_stop = [&] {
    note_time();
    tick();
    return cancelled() || result.seconds > budget_seconds;
  };
  result.end = run_process(request);
  if (cancelled()) throw Cancelled();
  if (!started) {
    throw Error(
        "the launcher {} without starting the test; it must wait for the job and pass its output "
        "on: {}",
        result.end.text(), result.end.last_lines);
  }
  if (!result.end.stopped) note_time();
  result.is_out_of_time = result.end.stopped;
  return result;
}

}  // namespace overrun
