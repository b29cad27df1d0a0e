#include "patch/repository.hpp"

#include "base/pattern.hpp"

#include <git2.h>

#include <memory>

namespace overrun {

std::string repository_address(const Path& checkout) {
  [[maybe_unused]] static const int started = git_libgit2_init();
  git_repository* repository = nullptr;
  if (git_repository_open(&repository, checkout.c_str()) != 0) return "";
  const std::unique_ptr<git_repository, void (*)(git_repository*)> close(repository,
                                                                         git_repository_free);
  git_remote* remote = nullptr;
  if (git_remote_lookup(&remote, repository, "origin") != 0) return "";
  const std::unique_ptr<git_remote, void (*)(git_remote*)> release(remote, git_remote_free);

  static const Pattern address(
      R"(^(?:\w+://)?(?:[^/]*@)?(\w[\w.-]*)(?::\d+/|[:/])([^/].*?)(?:\.git)?/?$)");
  std::string host;
  std::string path;
  const char* url = git_remote_url(remote);
  if (url == nullptr || !address.find(url, &host, &path)) return "";
  return "https://" + host + "/" + path;
}

}  // namespace overrun
