#pragma once

#include "base/files.hpp"
#include "base/text.hpp"

#include <map>
#include <memory>

namespace overrun {

struct FileEdit {
  std::string path;                   // below the checkout's root
  std::optional<std::string> before;  // empty for a new file
  std::string after;
};

/// A source tree with edits held in memory. Paths are relative and may not leave the tree.
class Checkout {
 public:
  explicit Checkout(Path root);
  /// Throws unless `root` could be a checkout.
  static void require_folder(const Path& root);

  const Path& root() const { return root_; }
  /// With the edits so far. Empty if there is no such file.
  std::optional<std::string> read(const std::string& path) const;
  void write(const std::string& path, std::string text);
  /// The names in a folder, sorted.
  Names list(const std::string& folder) const;
  /// The files at any depth below `folder` whose name matches, outside build and hidden folders.
  Names find(const std::string& folder, std::string_view name_glob) const;
  /// Those of them that held `text` before any edit. Each search is made once, for all copies.
  const Names& find_holding(const std::string& folder, const std::string& name_glob,
                            const std::string& text) const;

  std::vector<FileEdit> edits() const;

 private:
  std::string resolve(const std::string& path) const;

  Path root_;
  std::map<std::string, FileEdit> edits_;
  std::shared_ptr<std::map<Names, Names>> searches_ = std::make_shared<std::map<Names, Names>>();
};

/// A diff that `git apply` takes.
std::string unified_diff(const std::vector<FileEdit>& edits);

}  // namespace overrun
