#include <dlfcn.h>
#include <sys/vfs.h>
#include <unistd.h>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <string_view>

// Preloaded into the program under test. DISK_FAULT is `kill`, `power` or `full`, and strikes from
// the DISK_FAULT_AT-th change to a file on; or it is `nfs`. Only `power` also ends child processes.
namespace {

bool fault_is(std::string_view kind) {
  const char* fault = std::getenv("DISK_FAULT");
  return fault != nullptr && kind == fault;
}

const pid_t first_process = getpid();

/// Whether the disk is full by now. It does not return if it is time to die.
bool strikes() {
  static std::atomic<long> changes = 0;
  const char* at = std::getenv("DISK_FAULT_AT");
  if (at == nullptr || getpid() != first_process || ++changes < std::atol(at)) return false;
  if (fault_is("power")) {
    std::ifstream children("/proc/thread-self/children");
    for (pid_t child = 0; children >> child;) kill(child, SIGKILL);
  }
  if (fault_is("kill") || fault_is("power")) std::raise(SIGKILL);
  errno = ENOSPC;
  return fault_is("full");
}

template <typename Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" {

ssize_t pwrite64(int file, const void* bytes, size_t size, off64_t offset) {
  return strikes() ? -1 : real<decltype(pwrite64)>("pwrite64")(file, bytes, size, offset);
}

int rename(const char* from, const char* to) noexcept {
  return strikes() ? -1 : real<decltype(rename)>("rename")(from, to);
}

int fsync(int file) {
  return strikes() ? -1 : real<decltype(fsync)>("fsync")(file);
}

int statfs(const char* path, struct statfs* info) noexcept {
  constexpr int nfs = 0x6969;
  const int result = real<int(const char*, struct statfs*)>("statfs")(path, info);
  if (fault_is("nfs")) info->f_type = nfs;
  return result;
}

}  // extern "C"
