#include "patch/checkout.hpp"

#include "base/error.hpp"

#include <algorithm>

namespace overrun {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> read_if_there(const Path& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return std::nullopt;
  auto text = read_settings_file(path);
  if (text.find('\0') != std::string::npos)
    throw Error("{} is UTF-16 or binary, which CMake cannot read", path.string());
  return text;
}

}  // namespace

Checkout::Checkout(Path root) : root_(std::move(root)) {
  require_folder(root_);
  root_ = fs::canonical(root_);
}

void Checkout::require_folder(const Path& root) {
  std::error_code absent;
  if (!fs::is_directory(root, absent))
    throw Error("the checkout {} is not a folder", root.string());
}

std::string Checkout::resolve(const std::string& path) const {
  // Links are followed, since a diff must name the file itself.
  const auto relative = fs::weakly_canonical(root_ / path).lexically_relative(root_);
  if (relative.empty() || *relative.begin() == "..")
    throw Error("{} lies outside the checkout", path);
  return relative.generic_string();
}

std::optional<std::string> Checkout::read(const std::string& path) const {
  const auto resolved = resolve(path);
  const auto edit = edits_.find(resolved);
  return edit != edits_.end() ? edit->second.after : read_if_there(root_ / resolved);
}

void Checkout::write(const std::string& path, std::string text) {
  const auto resolved = resolve(path);
  if (!edits_.contains(resolved)) edits_[resolved] = {resolved, read_if_there(root_ / resolved)};
  edits_[resolved].after = std::move(text);
}

Names Checkout::list(const std::string& folder) const {
  Names names;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(root_ / folder, absent))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

Names Checkout::find(const std::string& folder, std::string_view name_glob) const {
  Names paths;
  std::error_code absent;
  for (fs::recursive_directory_iterator
           entry(root_ / folder, fs::directory_options::skip_permission_denied, absent),
       end;
       entry != end; ++entry) {
    const auto name = entry->path().filename().string();
    if (entry->is_symlink()) continue;
    if (entry->is_directory()) {
      if (name.starts_with('.') || fs::exists(entry->path() / "CMakeCache.txt", absent))
        entry.disable_recursion_pending();
    } else if (glob_matches(name_glob, name)) {
      paths.push_back(entry->path().lexically_relative(root_).generic_string());
    }
  }
  std::ranges::sort(paths);
  return paths;
}

const Names& Checkout::find_holding(const std::string& folder, const std::string& name_glob,
                                    const std::string& text) const {
  const auto [search, is_new] = searches_->try_emplace({folder, name_glob, text});
  if (!is_new) return search->second;
  for (const auto& path : find(folder, name_glob)) {
    try {
      if (contains(read_if_there(root_ / path).value_or(""), text)) search->second.push_back(path);
    } catch (const Error&) {
      continue;  // what CMake cannot read holds nothing that matters to a build
    }
  }
  return search->second;
}

std::vector<FileEdit> Checkout::edits() const {
  std::vector<FileEdit> changed;
  for (const auto& [path, edit] : edits_) {
    if (edit.before != edit.after) changed.push_back(edit);
  }
  return changed;
}

}  // namespace overrun
