#include "patch/apply.hpp"
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <csignal>
#include <cstring>
#include <set>
#include "base/error.hpp"

namespace overrun {

namespace {

namespace fs = std::filesystem;

/// Every path that an apply makes or replaces.
struct ApplyPaths {
  struct File {
    std::string target;
    std::string new_content;  // stand-ins beside the target
    std::string old_content;  // empty for a file that is new
  };
  std::vector<File> files;
  std::set<std::string, std::greater<>> new_folders;  // the deepest first

  ApplyPaths(const Path& root, const std::vector<FileEdit>& edits) {
    for (const auto& edit : edits) {
      const auto target = root / edit.path;
      const auto beside = [&](const char* kind) {
        return fmt::format("{}.{}.{}.tmp", target.string(), getpid(), kind);
      };
      files.push_back({target, beside("new"), edit.before ? beside("old") : ""});
      for (auto folder = target.parent_path(); !fs::exists(folder); folder = folder.parent_path())
        new_folders.insert(folder);
    }
  }
};

enum class Stage : char { preparing, replacing, replaced };

/// Leaves the checkout wholly old or wholly new, and without stand-ins. It runs after a fork, so it
/// only makes system calls.
void settle(const ApplyPaths& paths, Stage stage) {
  for (const auto& file : paths.files) {
    if (stage == Stage::replacing && access(file.new_content.c_str(), F_OK) != 0) {
      const int failed = file.old_content.empty()
                             ? unlink(file.target.c_str())
                             : std::rename(file.old_content.c_str(), file.target.c_str());
      if (failed != 0) continue;  // the stand-in is all that is left of the old content
    }
    unlink(file.old_content.c_str());
    unlink(file.new_content.c_str());
  }
  if (stage == Stage::replaced) return;
  for (const auto& folder : paths.new_folders) rmdir(folder.c_str());
}

/// No system call replaces several files at once. So a second process hears how far we have come,
/// and settles the checkout when we end, however we end.
class ApplyGuard {
 public:
  explicit ApplyGuard(const ApplyPaths& paths) : paths_(paths) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) refuse();
    process_ = fork();
    if (process_ == 0) {
      close(ends[0]);
      watch(ends[1]);
    }
    close(ends[1]);
    socket_ = ends[0];
    if (process_ < 0) {
      close(socket_);
      refuse();
    }
    setpgid(process_, process_);  // out of reach of a kill of our group
  }
  ~ApplyGuard() {
    close(socket_);
    int status = 0;
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status)) settle(paths_, stage_);
  }
  ApplyGuard(const ApplyGuard&) = delete;
  ApplyGuard& operator=(const ApplyGuard&) = delete;

  void reach(Stage stage) {
    stage_ = stage;
    send(socket_, &stage_, 1, MSG_NOSIGNAL);
  }

 private:
  [[noreturn]] static void refuse() {
    throw Error("cannot start the process that guards the checkout: {}; nothing was written",
                std::strerror(errno));
  }

  [[noreturn]] void watch(int socket) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, nullptr);
    prctl(PR_SET_NAME, "checkout-guard");  // and of a kill by our name
    while (read(socket, &stage_, 1) == 1) {
    }
    settle(paths_, stage_);
    _exit(0);
  }

  const ApplyPaths& paths_;
  Stage stage_ = Stage::preparing;
  pid_t process_ = 0;
  int socket_ = -1;
};

}  // namespace

void apply_edits(const Path& root, const std::vector<FileEdit>& edits) {
  const Checkout checkout(root);
  const auto check_unchanged = [&] {
    for (const auto& edit : edits) {
      if (checkout.read(edit.path) != edit.before)
        throw Error("{} has changed since it was read; nothing was written", edit.path);
    }
  };
  check_unchanged();
  const ApplyPaths paths(checkout.root(), edits);
  ApplyGuard guard(paths);
  for (std::size_t i = 0; i < edits.size(); ++i) {
    const auto& file = paths.files[i];
    write_stand_in(file.new_content, file.target, edits[i].after);
    if (edits[i].before) write_stand_in(file.old_content, file.target, *edits[i].before);
  }
  check_unchanged();
  guard.reach(Stage::replacing);
  // New files go first, so that even after a power cut none is referred to that is not there.
  for (const bool is_new : {true, false}) {
    for (const auto& file : paths.files) {
      if (file.old_content.empty() == is_new &&
          std::rename(file.new_content.c_str(), file.target.c_str()) != 0)
        throw Error("cannot write {}: {}; nothing was changed", file.target, std::strerror(errno));
    }
  }
  guard.reach(Stage::replaced);
}

}  // namespace overrun
