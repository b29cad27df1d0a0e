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

namespace overrun {
namespace {

using Clock = std::chrono::steady_clock;

/// One output stream of the child, cut into lines.
class Stream {
 public:
  Stream() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0)
      throw Error("cannot make a pipe: {}", std::strerror(errno));
  }
  ~Stream() {
    close_end(0);
    close_end(1);
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  int end(std::size_t which) const { return ends_[which]; }
  void close_end(std::size_t which) {
    if (ends_[which] >= 0) close(std::exchange(ends_[which], -1));
  }

  void read_some(const std::function<void(std::string_view)>& line) {
    constexpr std::size_t longest_line = 1 << 16;
    std::array<char, longest_line> buffer{};
    const auto count = read(ends_[0], buffer.data(), buffer.size());
    if (count < 0 && errno == EINTR) return;
    if (count <= 0) close_end(0);
    pending_.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    std::string_view rest = pending_;
    while (contains(rest, "\n") || rest.size() > longest_line || (count <= 0 && !rest.empty()))
      line(take_line(rest));
    pending_.erase(0, pending_.size() - rest.size());
  }

 private:
  std::array<int, 2> ends_{-1, -1};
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
  Child(const ProcessRequest& request, const Stream& out, const Stream& err) {
    Names environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
      if (!request.environment.contains({*entry, std::strcspn(*entry, "=")}))
        environment.emplace_back(*entry);
    }
    for (const auto& [name, value] : request.environment) {
      if (!value.empty()) environment.push_back(name + "=" + value);
    }
    auto words = request.words;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, out.end(1), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err.end(1), STDERR_FILENO);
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
    signal(SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  void signal(int number) const { kill(-id_, number); }

  /// It is not reaped here, so its id cannot pass to another process while we may still signal it.
  bool has_ended(ProcessEnd& end) const {
    siginfo_t info{};
    if (waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0) return true;
    if (info.si_pid != 0) (info.si_code == CLD_EXITED ? end.code : end.signal) = info.si_status;
    return info.si_pid != 0;
  }

 private:
  pid_t id_ = 0;
};

}  // namespace

std::string ProcessEnd::text() const {
  if (stopped) return "was stopped";
  if (signal == SIGKILL) return "was killed, perhaps for lack of memory";
  return signal != 0 ? fmt::format("died of signal {} ({})", signal, strsignal(signal))
                     : fmt::format("exited with code {}", code);
}

ProcessEnd run_process(const ProcessRequest& request) {
  constexpr auto grace = std::chrono::seconds(3);  // for a launcher to cancel its job
  if (request.words.empty()) throw UsageError("there is no program to run");
  std::array<Stream, 2> streams;
  const Child child(request, streams[0], streams[1]);
  for (auto& stream : streams) stream.close_end(1);
  std::deque<std::string> tail;
  const auto take = [&](std::string_view line) {
    if (!trim(line).empty() && !contains(line, "{\"overrun\""))
      tail.push_back(shortened(one_line(line), 400));
    if (tail.size() > 4) tail.pop_front();
    request.line(line);
  };
  ProcessEnd end;
  auto deadline = Clock::time_point::max();
  for (bool ended = false; Clock::now() < deadline;) {
    std::array<pollfd, 2> waits{{{streams[0].end(0), POLLIN, 0}, {streams[1].end(0), POLLIN, 0}}};
    const bool open = waits[0].fd >= 0 || waits[1].fd >= 0;
    // What it left behind may hold the pipes open for ever.
    if (poll(waits.data(), waits.size(), open ? 100 : 2) == 0 && ended) break;
    for (std::size_t i = 0; i < streams.size(); ++i) {
      if (waits[i].revents != 0) streams[i].read_some(take);
    }
    if (!ended && child.has_ended(end)) {
      ended = true;
      deadline = Clock::now() + grace;
    } else if (!ended && !end.stopped && request.must_stop()) {
      end.stopped = true;
      child.signal(SIGTERM);
      deadline = Clock::now() + grace;
    }
  }
  end.last_lines = join({tail.begin(), tail.end()}, " / ");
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
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      const bool escapes = c == '\\' && quote != '\'' && i + 1 < line.size() &&
                           (quote == 0 || contains("\"\\", line.substr(i + 1, 1)));
      words.back() += escapes ? line[++i] : c;
    }
  }
  if (quote != 0) throw UsageError("the command has a quote that is never closed");
  return words;
}

Names launched(const Names& launcher, const Names& words) {
  const bool through_shell = std::ranges::any_of(launcher, [](const std::string& word) {
    return has({"ssh", "rsh"}, std::filesystem::path(word).filename().string());
  });
  auto all = launcher;
  for (const auto& word : words)
    all.push_back(through_shell ? "'" + replace_all(word, "'", "'\\''") + "'" : word);
  return all;
}

std::optional<std::string> find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  for (const auto& folder : split(path != nullptr ? path : "", ":")) {
    if (auto file = folder + "/" + name; access(file.c_str(), X_OK) == 0) return file;
  }
  return std::nullopt;
}

}  // namespace overrun
