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
  // git_remote_lookup leaks in libgit2 1.5.
  git_config* config = nullptr;
  if (git_repository_config_snapshot(&config, repository) != 0) return "";
  const std::unique_ptr<git_config, void (*)(git_config*)> release(config, git_config_free);
  const char* url = nullptr;
  if (git_config_get_string(&url, config, "remote.origin.url") != 0) return "";
  static const Pattern address(
      R"(^(?:\w+://)?(?:[^/]*@)?(\w[\w.-]*)(?::\d+/|[:/])([^/].*?)(?:\.git)?/?$)");
  std::string host;
  std::string path;
  if (!address.find(url, &host, &path)) return "";
  return "https://" + host + "/" + path;
}

}  // namespace overrun
