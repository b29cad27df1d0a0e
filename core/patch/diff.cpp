#include "base/error.hpp"
#include "patch/checkout.hpp"

#include <git2.h>

#include <memory>

namespace overrun {

std::string unified_diff(const std::vector<FileEdit>& edits) {
  [[maybe_unused]] static const int started = git_libgit2_init();
  std::string diff;
  for (const auto& edit : edits) {
    git_patch* made = nullptr;
    git_buf text{};
    const bool failed =
        git_patch_from_buffers(&made, edit.before ? edit.before->data() : nullptr,
                               edit.before ? edit.before->size() : 0, edit.path.c_str(),
                               edit.after.data(), edit.after.size(), edit.path.c_str(),
                               nullptr) != 0 ||
        git_patch_to_buf(&text, made) != 0;
    const std::unique_ptr<git_patch, void (*)(git_patch*)> release_patch(made, git_patch_free);
    const std::unique_ptr<git_buf, void (*)(git_buf*)> release_text(&text, git_buf_dispose);
    if (failed) throw Error("cannot make a diff of {}", edit.path);
    diff.append(text.ptr, text.size);
  }
  return diff;
}

}  // namespace overrun
