#include "base/process.hpp"
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <deque>
#include <filesystem>
#include <utility>
#include "base/bytes.hpp"

namespace overrun {
namespace {

using Clock = std::chrono::steady_clock;

/// One output stream of the child, cut into lines.
class OutputPipe {
 public:
  OutputPipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw Error("cannot make a pipe: {}", std::strerror(errno));
    read_end_ = ends[0];
    write_end_ = ends[1];
  }
  ~OutputPipe() {
    close_once(read_end_);
    close_once(write_end_);
  }
  OutputPipe(const OutputPipe&) = delete;
  OutputPipe& operator=(const OutputPipe&) = delete;

  /// Negative once the stream has ended.
  int read_end() const { return read_end_; }
  int write_end() const { return write_end_; }
  void close_write_end() { close_once(write_end_); }

  void read_some(const std::function<void(std::string_view)>& on_line,
                 const std::function<void(std::string_view)>& on_data) {
    constexpr std::size_t longest_line = 1 << 16;
    std::array<char, longest_line> buffer{};
    const auto count = read(read_end_, buffer.data(), buffer.size());
    if (count < 0 && errno == EINTR) return;
    const bool ended = count <= 0;
    if (ended) {
      close_once(read_end_);
    } else {
      pending_.append(buffer.data(), static_cast<std::size_t>(count));
    }
    if (on_data) return on_data(std::exchange(pending_, {}));
    std::string_view rest = pending_;
    while (contains(rest, "\n") || rest.size() > longest_line || (ended && !rest.empty()))
      on_line(take_line(rest));
    pending_.erase(0, pending_.size() - rest.size());
  }

 private:
  static void close_once(int& descriptor) {
    if (descriptor >= 0) close(descriptor);
    descriptor = -1;
  }

  int read_end_ = -1;
  int write_end_ = -1;
  std::string pending_;
};

std::vector<char*> pointers(Names& texts) {
  std::vector<char*> list;
  for (auto& text : texts) list.push_back(text.data());
  list.push_back(nullptr);
  return list;
}

/// In a process group of its own, so that its children end with it.
class Child {
 public:
  Child(const ProcessRequest& request, const OutputPipe& out, const OutputPipe& err) {
    Names environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
      if (!request.environment.contains({*entry, std::strcspn(*entry, "=")}))
        environment.emplace_back(*entry);
    }
    for (const auto& [name, value] : request.environment) {
      if (value) environment.push_back(name + "=" + *value);
    }
    auto words = request.words;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, out.write_end(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err.write_end(), STDERR_FILENO);
    if (!request.directory.empty())
      posix_spawn_file_actions_addchdir_np(&actions, request.directory.c_str());
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawnp(&id_, words.front().c_str(), &actions, &attributes,
                                   pointers(words).data(), pointers(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw Error("cannot start {}: {}", words.front(), std::strerror(error));
  }
  ~Child() {
    if (!leaves_children_) signal(SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  void signal(int number) const { kill(-id_, number); }
  /// Only once it has ended.
  void leave_children() { leaves_children_ = true; }

  /// It is not reaped here, so its id cannot pass to another process while we may still signal it.
  bool has_ended(ProcessEnd& end) const {
    siginfo_t info{};
    if (waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0) return true;
    if (info.si_pid == 0) return false;
    if (info.si_code == CLD_EXITED) {
      end.code = info.si_status;
    } else {
      end.signal = info.si_status;
    }
    return true;
  }

 private:
  pid_t id_ = 0;
  bool leaves_children_ = false;
};

}  // namespace

std::string ProcessEnd::text() const {
  if (stopped) return "was stopped";
  if (signal == SIGKILL) return "was killed, perhaps for lack of memory";
  if (signal != 0) return fmt::format("died of signal {} ({})", signal, strsignal(signal));
  return fmt::format("exited with code {}", code);
}

ProcessEnd run_process(const ProcessRequest& request) {
  constexpr auto grace = std::chrono::seconds(3);  // for a launcher to cancel its job
  constexpr std::size_t last_lines_kept = 4;
  constexpr std::size_t bytes_per_kept_line = 400;
  constexpr int milliseconds_for_output = 100;
  constexpr int milliseconds_for_exit = 2;  // the pipes are closed, so it is about to end
  if (request.words.empty()) throw UsageError("there is no program to run");
  std::array<OutputPipe, 2> streams;
  Child child(request, streams[0], streams[1]);
  for (auto& stream : streams) stream.close_write_end();
  std::deque<std::string> tail;
  const auto take = [&](std::string_view line) {
    if (!trim(line).empty() && !contains(line, "{\"overrun\""))
      tail.push_back(shortened(line, bytes_per_kept_line));
    if (tail.size() > last_lines_kept) tail.pop_front();
    request.line(line);
  };
  ProcessEnd end;
  auto deadline = Clock::time_point::max();
  for (bool ended = false; Clock::now() < deadline;) {
    std::array<pollfd, 2> waits{
        {{streams[0].read_end(), POLLIN, 0}, {streams[1].read_end(), POLLIN, 0}}};
    const bool open = waits[0].fd >= 0 || waits[1].fd >= 0;
    const int wait = open ? milliseconds_for_output : milliseconds_for_exit;
    const bool is_silent = poll(waits.data(), waits.size(), wait) == 0;
    // What it left behind may hold the pipes open for ever.
    if (is_silent && ended) {
      end.left_output_open = open;
      break;
    }
    for (std::size_t i = 0; i < streams.size(); ++i) {
      if (waits[i].revents != 0) streams[i].read_some(take, i == 0 ? request.data : nullptr);
    }
    if (!ended && child.has_ended(end)) {
      ended = true;
      if (request.leaves_children && !end.stopped) child.leave_children();
      deadline = Clock::now() + grace;
    } else if (!ended && !end.stopped && request.must_stop()) {
      end.stopped = true;
      child.signal(SIGTERM);
      deadline = Clock::now() + grace;
    }
  }
  end.last_lines = one_line(clean_output(join({tail.begin(), tail.end()}, " / ")));
  return end;
}

Names split_command(std::string_view line) {
  Names words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (quote == 0 && contains(" \t\r\n", {&c, 1})) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    // Between double quotes a backslash escapes only itself and the quote, as in a shell.
    const bool escapes_next = c == '\\' && quote != '\'' && i + 1 < line.size() &&
                              (quote == 0 || contains("\"\\", line.substr(i + 1, 1)));
    if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else {
      if (escapes_next) ++i;
      words.back() += line[i];
    }
  }
  if (quote != 0) throw UsageError("the command has a quote that is never closed");
  return words;
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](char c) { return is_word_char(c) || contains("-./+,:=@", {&c, 1}); };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  return "'" + replace_all(text, "'", R"('\'')") + "'";
}

Names launched(const Names& launcher, const Names& words) {
  const bool through_shell = std::ranges::any_of(launcher, [](const std::string& word) {
    return has({"ssh", "rsh"}, std::filesystem::path(word).filename().string());
  });
  auto all = launcher;
  for (auto word : words) {
    if (through_shell) word = shell_word(word);
    all.push_back(word);
  }
  return all;
}

Names with_environment(const Environment& environment, const Names& words) {
  Names all{"env"};
  for (const auto& [name, value] : environment) {
    if (!value) all.insert(all.end(), {"-u", name});
  }
  for (const auto& [name, value] : environment) {
    if (value) all.push_back(name + "=" + *value);
  }
  all.insert(all.end(), words.begin(), words.end());
  return all;
}

std::optional<std::string> find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  if (path == nullptr) return std::nullopt;
  for (const auto& folder : split(path, ":")) {
    if (auto file = folder + "/" + name; access(file.c_str(), X_OK) == 0) return file;
  }
  return std::nullopt;
}

}  // namespace overrun
